import type { Program } from '../model/binary.ts';
import type { MemberName } from '../model/member.ts';
import type { Version } from '../model/version.ts';

/** One port of a member, as `host:port` from three points of view. */
export interface Address {
  /** What etcd binds. */
  listen: string;
  /** What other members dial. */
  advertise: string;
  /** What the harness dials: always on 127.0.0.1. */
  dial: string;
}

export interface LaunchOptions {
  member: MemberName;
  version: Version;
  args: string[];
  /** Variables for its environment, which is otherwise empty. */
  env?: Record<string, string>;
  /** The addresses that it will bind. */
  addresses: Address[];
  /** Gets its standard output and error, in pieces of any size. */
  onOutput: (text: string) => void;
}

export interface Exit {
  code?: number;
  signal?: string;
}

export function describeExit({ code, signal }: Exit): string {
  return `exited with ${signal ?? `code ${String(code)}`}`;
}

export interface RunningMember {
  /** The program and its arguments, for the record. */
  command: string[];
  /** Settles once it has ended and all its output is delivered. Never rejects. */
  exited: Promise<Exit>;
  /** Does nothing once it has ended. For SIGSTOP, it settles only when the member stands still. */
  signal(signal: 'SIGTERM' | 'SIGKILL' | 'SIGSTOP' | 'SIGCONT'): Promise<void>;
}

/** Where one cluster runs: its folder, its addresses and its processes or containers. */
export interface Site {
  /** A private folder, which members and tools see under this same path. */
  readonly folder: string;
  /** A new address, ours until the site closes. As text, it sorts after the member's earlier ones. */
  allocate(member: MemberName, use?: 'peer' | 'client'): Promise<Address>;
  /** Present if the site was opened for a path that cuts links. */
  readonly links?: Links;
  /** Throws `PortTaken` if it can tell that another process holds one of the addresses. */
  launch(launch: LaunchOptions): Promise<RunningMember>;
  /** Runs a release's own tool to its end. */
  runTool(version: Version, program: Program, args: string[]): Promise<Exit & { output: string }>;
  /** Kills what still runs and frees the addresses. Removes the folder, unless `keep` is set. */
  close(options: { keep: boolean }): Promise<void>;
}

export interface Links {
  /** From now on, exactly these calls from one member to another fail, open ones too. */
  cut(links: [from: MemberName, to: MemberName][]): Promise<void>;
  /** Whether the member's latest start has been seen to call a peer in a way that can be cut. */
  isRelayed(member: MemberName): Promise<boolean>;
}

export interface Runtime {
  open(options?: { cutsLinks: boolean }): Promise<Site>;
}

export class PortTaken extends Error {}
