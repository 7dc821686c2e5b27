// Judges a comparison: which replies differed from the reference's, and whether that is known.
import { showDatum } from '../model/api/body.ts';
import type { Difference } from '../model/difference.ts';
import { describeDivergence, Example, type Exchange } from '../model/exchange.ts';
import type { Failure } from '../model/failure.ts';
import { type Attempt, type EventOf, eventsOf, type RecordedStep } from '../model/record.ts';
import { explain, type Explained, kindOf, knownDivergence, type Sides } from '../requests/known.ts';
import { type Group, groupBy, unique } from '../util/lists.ts';
import { and } from '../util/wording.ts';
import { describeAll, describeMismatch, quote, remarkOn, whenRead } from './difference-words.ts';
import { upstreamLink } from './known-bug.ts';

/** The invariant that each area of difference violates, unless it is intended. */
export const COMPARED = {
  replies: 'replies-match',
  state: 'state-matches',
  divergence: 'applied-alike',
} as const;

export interface Judged {
  difference: Difference;
  /** An intended difference has none. */
  failure?: Failure;
}

/** Each kind of difference once, by its smallest example. The unknown ones come first, then bugs. */
export function differencesIn(attempt: Attempt, steps: RecordedStep[]): Judged[] {
  const rounds = new Map(eventsOf(attempt, 'comparison').map((it) => [it.step, it]));
  const sidesAt: SidesAt = (step) => rounds.get(step) ?? { reference: '', members: [] };
  const all = [
    ...eventsOf(attempt, 'last-request').flatMap((it) => crashOf(it, attempt)),
    ...divergencesIn(attempt, sidesAt),
    ...mismatchesIn(attempt, sidesAt, steps),
  ];
  const rank = ({ difference: { known } }: Judged): number =>
    known ? 1 + Number(known.isIntended) : 0;
  return all.sort((a, b) => rank(a) - rank(b));
}

type SidesAt = (step: number) => Sides;

function divergencesIn(attempt: Attempt, sidesAt: SidesAt): Judged[] {
  const all = eventsOf(attempt, 'example').flatMap((it) => divergenceOf(it, sidesAt(it.step)));
  return groupBy(all, (it) => it.failure?.code).map(([first]) => first);
}

function mismatchesIn(attempt: Attempt, sidesAt: SidesAt, steps: RecordedStep[]): Judged[] {
  // The shrunk examples come first, because the first sighting of each kind is the one that is kept.
  const sightings = [
    ...eventsOf(attempt, 'example')
      .filter((it) => !it.divergence)
      .map((it) => ({ step: it.step, exchange: it.exchange, example: Example.parse(it) })),
    ...eventsOf(attempt, 'exchange')
      .filter((it) => it.new)
      .map((it) => ({ step: it.step, exchange: it, example: undefined })),
  ].flatMap((sighting) => {
    const all = explain(sighting.exchange, sidesAt(sighting.step));
    // One fault often shows in several fields of a reply, so the first unknown one stands for all.
    return groupBy(all, (it) => it.known).map((mismatches) => ({ ...sighting, mismatches }));
  });
  return groupBy(sightings, keyOf).map(([first]) => mismatchOf(first, sidesAt(first.step), steps));
}

interface Sighting {
  step: number;
  exchange: Exchange;
  example?: Example;
  mismatches: Group<Explained>;
}

/** An unknown difference in the stored state is kept apart from the same one in other replies. */
function keyOf({ exchange, mismatches: [first] }: Sighting): string {
  return `${String(!first.known && exchange.isState)} ${kindOf(exchange, first)}`;
}

function mismatchOf(
  { step, exchange, example, mismatches }: Sighting,
  sides: Sides,
  steps: RecordedStep[],
): Judged {
  const { request, via, old, isState } = exchange;
  const [mismatch] = mismatches;
  const { known } = mismatch;
  const area = isState ? 'state' : 'replies';
  const text = `${isState ? whenRead(step, steps) : ''}${via} answers ${quote(request)} otherwise than ${sides.reference}: ${describeMismatch(mismatch, exchange, sides.reference)}${remarkOn(example)}`;
  const difference = {
    area,
    summary: known?.summary ?? text,
    request,
    old,
    new: exchange.new ?? old,
    sides: namesOf(sides),
    known: known
      ? { id: known.id, link: upstreamLink(known.link), isIntended: !known.isBug }
      : null,
    paths: mismatches.map((it) => it.path),
    example,
  };
  if (known && !known.isBug) return { difference };
  const code = kindOf(exchange, mismatch);
  return {
    difference,
    failure: {
      kind: 'invariant',
      step,
      during: COMPARED[area],
      harms: 'data',
      member: via,
      code,
      text,
    },
  };
}

function divergenceOf(event: EventOf<'example'>, sides: Sides): Judged | [] {
  const { members } = sides;
  const example = Example.parse(event);
  const { exchange, divergence, shrinking, requests } = example;
  if (!divergence) return [];
  const { request, via, old } = exchange;
  const isLocated = shrinking !== 'unrepeated';
  const known = isLocated ? knownDivergence(exchange, members) : undefined;
  const { refused } = exchange.new ?? old;
  const answer =
    refused === undefined ? `${via} took` : `${via} refused with ${showDatum(refused)}`;
  const cause = isLocated
    ? `${quote(request)}, which ${answer},`
    : `One of ${describeAll(requests)} through ${via}`;
  const text = `${cause} made members on ${and(unique(members))} diverge. ${describeDivergence(divergence)}${remarkOn(example)}`;
  return {
    difference: {
      area: 'divergence',
      summary: text,
      request: isLocated ? request : null,
      old,
      new: exchange.new ?? old,
      sides: namesOf(sides),
      known: known ? { id: known.id, link: upstreamLink(known.link), isIntended: false } : null,
      example,
    },
    failure: {
      kind: 'invariant',
      step: event.step,
      during: COMPARED.divergence,
      harms: 'data',
      member: via,
      code: known?.id ?? request.rpc,
      text,
    },
  };
}

/** The exit is a failure of the step already. This adds the request that came before it. */
function crashOf({ request, via }: EventOf<'last-request'>, attempt: Attempt): Judged | [] {
  const exit = eventsOf(attempt, 'failure').find((it) => it.kind === 'exit');
  if (!exit) return [];
  const summary = `After ${quote(request)} had been sent to ${via}, ${exit.text}`;
  return {
    difference: { area: 'crash', summary, request, old: null, new: exit.text, known: null },
  };
}

function namesOf({ reference, members }: Sides): Difference['sides'] {
  return { old: reference, new: and(unique(members)) };
}
