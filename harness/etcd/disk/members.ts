import type { MemberEntry } from '../../model/member.ts';
import { at, ReproError } from '../../util/errors.ts';
import { parseMember } from '../member-json.ts';
import { type Database, readBuckets } from './bolt.ts';

/** The member records in a v3 store: a `db` file, even one in use, or a saved snapshot. */
export function readStoredMembers(file: string): MemberEntry[] {
  return membersOf(file, readBuckets(file, ['members', 'meta']));
}

export function membersOf(file: string, { buckets }: Database): MemberEntry[] {
  if (!buckets.has('meta')) {
    throw new ReproError(at({ file }, "is a bbolt database, but not etcd's"));
  }
  return [...(buckets.get('members')?.values() ?? [])].map((record) => {
    try {
      return parseMember(record.toString());
    } catch {
      throw new ReproError(at({ file }, 'is damaged: one of its member records cannot be read'));
    }
  });
}
