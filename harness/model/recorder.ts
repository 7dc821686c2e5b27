import type { MemberName } from './member.ts';
import type { RecordEvent } from './record.ts';

type Without<T, Key extends PropertyKey> = T extends unknown ? Omit<T, Key> : never;

/** An event before the engine has stamped it with its step, and the recorder with the time. */
export type NewEvent = Without<RecordEvent, 'at' | 'step'>;

/** Where one attempt's events and logs go. Neither call throws. */
export interface Recorder {
  event(event: NewEvent & { step: number }): void;
  log(member: MemberName, lines: string[]): void;
}
