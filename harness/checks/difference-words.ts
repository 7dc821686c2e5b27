// The words in which a difference is told.
import { isDeepStrictEqual } from 'node:util';
import { type Body, type Datum, showDatum } from '../model/api/body.ts';
import {
  type ApiRequest,
  describeRequest,
  type Example,
  type Exchange,
  NO_ANSWER,
} from '../model/exchange.ts';
import type { RecordedStep } from '../model/record.ts';
import type { Mismatch } from '../requests/replies.ts';
import { unique } from '../util/lists.ts';
import { and, count, shorten } from '../util/wording.ts';

const LONGEST_QUOTE = 300;
const MOST_REQUESTS_QUOTED = 2;

const show = (datum: Datum | undefined): string => shorten(showDatum(datum), LONGEST_QUOTE);

export function quote(request: ApiRequest): string {
  return shorten(describeRequest(request), LONGEST_QUOTE);
}

/** `3 requests`, or `3 LeaseRevoke requests` if they are all of one call. */
export function describeAll(requests: ApiRequest[]): string {
  const [rpc, ...others] = unique(requests.map((it) => it.rpc));
  return count(requests.length, others.length === 0 ? `${rpc} request` : 'request');
}

export function describeMismatch(
  mismatch: Mismatch,
  exchange: Exchange,
  reference: string,
): string {
  const { path, old, new: value } = mismatch;
  if (path === 'refused') {
    const answer = ({ refused, status }: Body = {}): string => {
      if (status === NO_ANSWER) return 'never finishes its answer';
      return refused === undefined ? 'takes it' : `refuses it with ${show(refused)}`;
    };
    return `it ${answer(exchange.new)}, where ${reference} ${answer(exchange.old)}`;
  }
  // Two whole lists would hide the one item that differs.
  if (Array.isArray(old) && Array.isArray(value)) {
    const onlyIn = (these: Datum[], those: Datum[]): Datum | undefined =>
      these.find((item) => !those.some((it) => isDeepStrictEqual(it, item)));
    const [extra, missing] = [onlyIn(value, old), onlyIn(old, value)];
    const lengths = `it has ${value.length} ${path}, where ${reference} has ${old.length}`;
    if (value.length > old.length && extra) return `${lengths}, and only it has ${show(extra)}`;
    if (missing) return `${lengths}, and it lacks ${show(missing)}`;
  }
  return `it has ${show(value)} for ${path}, where ${reference} has ${show(old)}`;
}

/** State that was sound in one round and not in the next was spoilt by the steps between them. */
export function whenRead(step: number, steps: RecordedStep[]): string {
  const last = steps.findLast((it) => it.number < step && it.action.do !== 'settle');
  return last ? `After step ${last.number} (${last.title}), ` : '';
}

export function remarkOn(example?: Example): string {
  if (!example) return '';
  const { shrinking, setUp, requests } = example;
  // Without a set-up, the requests met the state that had lasted, and could not be sent again.
  if (shrinking === 'unrepeated')
    return setUp.length > 0 ? '. It did not show when the requests were sent again' : '';
  const before = requests.slice(0, -1);
  if (before.length === 0) return '';
  const named = before.length > MOST_REQUESTS_QUOTED ? describeAll(before) : and(before.map(quote));
  return `. It takes ${named} before that one`;
}
