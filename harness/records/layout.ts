import type { MemberName } from '../model/member.ts';

export const REPORT_FILES = { html: 'index.html', results: 'results.json', junit: 'junit.xml' };

export const EVENTS_FILE = 'events.jsonl';

/** From the record's folder. Attempts count from 1. */
export function logFile(attemptNumber: number, member: MemberName): string {
  return `try-${attemptNumber}/${member}.log`;
}
