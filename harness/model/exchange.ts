// What a comparison records: each request, with the replies of the reference and of the cluster.
import * as z from 'zod';
import { Body, Datum, showDatum } from './api/body.ts';
import { RPC_NAMES } from './api/rpcs.ts';

/** The one member of the release before, which is never upgraded, restarted or faulted. */
export const REFERENCE = 'reference';

/** As a caller, it stands for a call that has no token. */
export const NOBODY = 'nobody';

export const ApiRequest = z.object({
  rpc: z.enum(RPC_NAMES),
  /** Its revisions are those of a new cluster that has taken the set-up, and nothing else. */
  body: Body,
  /** The user that sends it, if that is not root. */
  as: z.string().optional(),
  /** It goes through the HTTP gateway, and not over gRPC. */
  gateway: z.boolean().optional(),
});
export type ApiRequest = z.infer<typeof ApiRequest>;

/** A request that is no call of etcd's API is a text already. */
export function describeRequest(request: ApiRequest | string): string {
  if (typeof request === 'string') return request;
  const { rpc, body, as, gateway } = request;
  const how = [as && ` as ${as}`, gateway && ' through the gateway'].filter(Boolean).join('');
  return `${rpc} ${showDatum(body)}${how}`;
}

/** A request, and what it met on the reference. */
export const Sent = z.object({
  request: ApiRequest,
  revision: z.number(),
  compacted: z.number(),
  /** A NOSPACE alarm was raised. */
  isFull: z.boolean().optional(),
});
export type Sent = z.infer<typeof Sent>;

/** The status of a write that got no answer, and so may or may not have been applied. */
export const NO_ANSWER = 'NO_ANSWER';

/** A reply is the message without what differs by chance. A refusal is `{ refused, status }`. */
export const Exchange = Sent.extend({
  via: z.string(),
  /** The reference's reply. */
  old: Body,
  /** The member's reply. It is left out where it is the very same. */
  new: Body.optional(),
  /** It reads what was written before this step, to see that it has lasted. */
  isState: z.boolean().optional(),
});
export type Exchange = z.infer<typeof Exchange>;

/** Where the members' data first differs. */
export const Divergence = z.object({
  revision: z.number(),
  /** The first key that differs, unless only the revisions do, or the data is a user's own. */
  key: Datum.optional(),
  /** What each member has for that key, or `null`. Of a user's data, it has only the revisions. */
  records: z.record(z.string(), Body.nullable()),
});
export type Divergence = z.infer<typeof Divergence>;

export function describeDivergence({ revision, key, records }: Divergence): string {
  const held = Object.entries(records).map(
    ([member, record]) => `${member} has ${showDatum(record ?? undefined)}`,
  );
  const where = key === undefined ? 'a key' : `the key ${showDatum(key)}`;
  const inKey = held.length > 0 ? `, in ${where}: ${held.join(', ')}` : '';
  return `The members first differ at revision ${revision}${inKey}`;
}

/** The fewest and smallest requests that were found to show a difference or a divergence. */
export const Example = z.object({
  setUp: z.array(ApiRequest),
  requests: z.array(ApiRequest),
  /** That of the last request. */
  exchange: Exchange,
  divergence: Divergence.optional(),
  /** `cut-short`: time ran out. `unrepeated`: it did not show again, so any request may be the cause. */
  shrinking: z.enum(['done', 'cut-short', 'unrepeated']),
});
export type Example = z.infer<typeof Example>;
