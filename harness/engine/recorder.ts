import type { MemberName } from '../model/member.ts';
import type { RecordEvent } from '../model/record.ts';

type Without<T, Key extends PropertyKey> = T extends unknown ? Omit<T, Key> : never;

/** An event before the engine has stamped it with its step, and the recorder with the time. */
export type Happening = Without<RecordEvent, 'at' | 'step'>;

/** Where one try's events and logs go. Neither call throws. */
export interface Recorder {
  event(event: Happening & { step: number }): void;
  log(member: MemberName, lines: string[]): void;
}
