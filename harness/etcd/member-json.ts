import { parse } from 'lossless-json';
import * as z from 'zod';
import { idFromDecimal, type MemberEntry } from '../model/member.ts';

/** etcd writes ids as bare numbers above 2^53, which `JSON.parse` would round. */
export function parseKeepingDigits(json: string): unknown {
  return parse(json, null, (digits) => digits);
}

export const DecimalId = z
  .string()
  .regex(/^\d{1,20}$/)
  .transform(idFromDecimal);

const urls = z
  .array(z.string())
  .nullish()
  .transform((it) => it ?? []);

/** A member as etcd writes it in JSON, where whatever is empty or false is left out. */
const MemberJson = z
  .object({
    id: DecimalId,
    name: z.string().default(''),
    isLearner: z.boolean().default(false),
    peerURLs: urls,
    clientURLs: urls,
  })
  .transform((it): MemberEntry => ({
    id: it.id,
    name: it.name,
    learner: it.isLearner,
    peerUrls: it.peerURLs,
    clientUrls: it.clientURLs,
  }));

/** Parses one record of the v3 store's `members` bucket. Throws if it is not one. */
export function parseMember(json: string): MemberEntry {
  return MemberJson.parse(parseKeepingDigits(json));
}

/** Parses the answer to `GET /members` on a peer port. Throws if it is not one. */
export function parseMemberList(json: string): MemberEntry[] {
  return z.array(MemberJson).parse(parseKeepingDigits(json) ?? []);
}
