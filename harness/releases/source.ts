import type { Binary, Program } from '../model/binary.ts';
import { ReproError } from '../model/errors.ts';
import type { Version } from '../model/version.ts';

export type SourceName = Exclude<Binary['source'], 'binary'>;

/** What every source is made with. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** The cache's folder. */
  cache: string;
  /** How long a server or a binary may stay silent, in milliseconds. */
  patience: number;
}

export interface Order {
  version: Version;
  program: Program;
  /** An empty folder for the program, and for any other of the release that comes with it. */
  into: string;
  /** An empty folder for all else. */
  scratch: string;
  say: (text: string) => void;
}

export interface Delivery {
  caveat?: string;
  /** Called once the program has proved to be the one ordered. */
  onAccepted?: () => Promise<void>;
}

/** One way to get a release. It throws its reason when it cannot, and the next is tried. */
export type Source = (order: Order) => Promise<Delivery>;

/** Every source failed. The message says why each did, and what to do. */
export class ReleaseUnavailable extends ReproError {}

/** What arrived may have been tampered with. No other source is tried, lest it go unnoticed. */
export class Untrustworthy extends ReproError {}
