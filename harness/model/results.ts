import * as z from 'zod';
import type { Binary } from './binary.ts';
import { BrokenQuery, Cost } from './comparison.ts';
import { Difference } from './difference.ts';
import { Exploration } from './exploration.ts';
import type { Fault } from './failure.ts';
import type { CaseRecord, RecordHeader } from './record.ts';
import { Section } from './section.ts';
import type { Expectation } from './settings.ts';
import { isFailure, type Outcome, type Verdict } from './verdict.ts';
import type { WorkaroundCounts } from './workaround.ts';

/** One entry of `results.json`. */
export interface CaseResult {
  matrix: string;
  name: string;
  /** Counts from 1, where merged runs have different cases of this name. */
  variant?: number;
  /** Where several runs were merged: the folder of the one that it came from. */
  from?: string;
  outcome: Outcome;
  /** The ids of the known bugs that were seen. */
  signatures: string[];
  /** The case's `expect`, such as `"healthy"` or `{ "reproduces": [ID] }`. */
  expected: Expectation;
  asExpected: boolean;
  /** Why the outcome is what it is, in one sentence. */
  summary: string;
  /** What the run could not check. */
  unchecked: string[];
  /** How often the tool took each shortcut, and sent a call again. */
  workarounds: WorkaroundCounts;
  /** With `compare`: how the cluster differed from the reference, the unknown ways first. */
  differences: Difference[];
  binaries: Pick<Binary, 'version' | 'sha256' | 'source'>[];
  repeat: number;
  seed: number;
  /** How long the case took, without the time of a pause. */
  seconds: number;
  /** The path of `events.jsonl`, from the run's folder. */
  record: string;
}

/** In the order in which they are listed. */
export const CHANGE_KINDS = [
  'worse',
  'gone',
  'unknown',
  'better',
  'rate',
  'new',
  'versions',
  'binaries',
] as const;

/** How a case came out in one run, over all its repeats. */
export interface CaseTotals extends Pick<
  CaseResult,
  'outcome' | 'signatures' | 'asExpected' | 'summary' | 'binaries'
> {
  runs: number;
  /** How many of them were broken, reproduced a bug or carried latent damage. */
  failed: number;
  versions: string[];
}

/** How a case differs from the baseline. A side is null if that run lacks the case. */
export interface CaseChange {
  matrix: string;
  name: string;
  kind: (typeof CHANGE_KINDS)[number];
  before: CaseTotals | null;
  after: CaseTotals | null;
  /** For `worse`: the faults that the baseline lacks, or has in a milder form. */
  faults?: Fault[];
}

export interface Results {
  schema: 1;
  /** Present if the run was cut short. */
  interrupted?: true;
  /** The answer of a command that has one of its own, such as `rehearse`. */
  conclusion?: Conclusion;
  /** What `explore` did and found. */
  exploration?: Exploration;
  /** From `report`: what each merged run said by itself. */
  parts?: Part[];
  /** The versions for which you gave your own build, and no case ran it. */
  unusedBinaries?: string[];
  /** From `report --baseline`: each case that differs from the baseline. */
  changes?: CaseChange[];
  /** One entry for each run of a case. */
  cases: CaseResult[];
}

/** A judged run of a case. Its events and logs stay on disk, so that a long run's memory is flat. */
export interface CaseRun {
  result: CaseResult;
  header: RecordHeader;
  verdict: Verdict;
  /** With `keep`: for each attempt, the folder that holds its members' data and its backups. */
  kept: string[];
  load: () => Promise<CaseRecord>;
}

/** What the reports are drawn from. */
export interface Run {
  cases: CaseRun[];
  interrupted: boolean;
  /** The versions for which a build was given, and no case ran it. */
  unusedBinaries?: string[];
  /** What a command concluded from all the cases, such as a rehearsal's go or no-go. */
  conclusion?: Conclusion;
  exploration?: Exploration;
  /** The runs that `report` merged into this one. */
  parts?: Part[];
  /** What differs from the baseline, if there is one. */
  changes?: CaseChange[];
}

/** A known bug that lies on a rehearsal's route. */
export const BugOnRoute = z.object({
  id: z.string(),
  title: z.string(),
  /** Those of the route that have it. None, if earlier releases may have left its damage. */
  releases: z.array(z.string()),
  /** It shows on a later release of the route, and not on the first. */
  isNew: z.boolean(),
  status: z.enum(['found', 'not-tested', 'guarded', 'inspected', 'tested']),
  reason: z.string(),
});
export type BugOnRoute = z.infer<typeof BugOnRoute>;

/** What became of a known bug in a candidate build. */
export const CandidateBug = z.object({
  id: z.string(),
  /**
   * `new`: only later releases were known to have it. `inherited`: the latest patch shows it there
   * too, and another release of the path causes it.
   */
  status: z.enum(['fixed', 'still-there', 'back', 'new', 'inherited']),
  /** Each `MATRIX/CASE` that shows it so. */
  cases: z.array(z.string()),
  /** Of one that is not fixed: whether the latest patch has it in all those cases too. */
  isInLatest: z.boolean().optional(),
});
export type CandidateBug = z.infer<typeof CandidateBug>;

/** `error` is no answer: the harness or its environment failed. */
export const Status = z.enum(['pass', 'fail', 'error']);
export type Status = z.infer<typeof Status>;

/** Make one with `createConclusion`. */
export const Conclusion = z.object({
  /** The answer, in one line. */
  headline: z.string(),
  /** It gives the exit status: 0 for `pass`, 1 for `fail` and 2 for `error`. */
  status: Status,
  /** Whether `status` is `pass`. */
  good: z.boolean(),
  /** A rehearsal's word for its status. */
  answer: z.enum(['go', 'no-go', 'error']).optional(),
  /** The releases that a rehearsal's answer is about. */
  route: z.array(z.string()).optional(),
  /** What must be true or be done for the go, or the safe path, to hold. */
  conditions: z.array(z.string()).optional(),
  /** The known bugs of those releases. `isNew` ones come with the upgrade. */
  knownBugs: z.array(BugOnRoute).optional(),
  /** The runbook's path in the run's folder, if one was written. */
  runbook: z.string().optional(),
  /** After a no-go, the path that a rehearsal ran instead and found healthy. */
  safePath: z
    .object({ versions: z.array(z.string()), restarts: z.boolean(), matrix: z.string() })
    .optional(),
  /** With `--candidate`: the build's version, and the release that it was held against. */
  candidate: z
    .object({
      version: z.string(),
      latest: z.string(),
      bugs: z.array(CandidateBug),
      withoutPlace: z.number(),
      withoutResult: z.number(),
    })
    .optional(),
  /** Of `compare` and the gate: the names of the two binaries. */
  compared: z.object({ old: z.string(), new: z.string() }).optional(),
  /** Of `compare` and the gate: how the two binaries differ, the unknown ways first. */
  differences: z.array(Difference).optional(),
  cost: z.array(Cost).optional(),
  /** With `--monitoring`: the alerts and panels that use a metric or a label that goes away. */
  monitoring: z.array(BrokenQuery).optional(),
  /** The two releases between which a bisection found a change. */
  bisection: z.object({ before: z.string(), after: z.string() }).optional(),
  /** The reasons and details, as text for people. */
  sections: z.array(Section),
});
export type Conclusion = z.infer<typeof Conclusion>;

const OLD_BISECTION = /^The outcome changes [^:]+: (\S+) .*, and (3\.\S+) /s;

/**
 * A conclusion in a `results.json` of any release. Earlier releases stored no `status`, and named
 * a bisection's releases only in its headline.
 */
export const StoredConclusion = Conclusion.partial({ status: true }).transform(
  (stored): Conclusion => {
    const hasNoAnswer = stored.answer === 'error' || Boolean(stored.candidate?.withoutResult);
    const status = stored.status ?? (stored.good ? 'pass' : hasNoAnswer ? 'error' : 'fail');
    const [, before, after] = (!stored.status && OLD_BISECTION.exec(stored.headline)) || [];
    const bisection = before && after ? { bisection: { before, after } } : {};
    return { ...stored, ...bisection, status, good: status === 'pass' };
  },
);

/** What one command's run says besides its records. It is carried whole through every merge. */
export const Part = z.object({
  id: z.string().regex(/^\w+$/),
  /** Where its matrices and write-ups are, from the folder of the run that lists it. */
  folder: z.string().refine((it) => !it.split('/').includes('..')),
  interrupted: z.boolean().optional(),
  unusedBinaries: z.array(z.string()).optional(),
  conclusion: StoredConclusion.optional(),
  /** What the run itself concluded, if its cases contradict that. `conclusion` then says so. */
  withdrawn: StoredConclusion.optional(),
  exploration: Exploration.optional(),
  /** The ids of the records that its conclusion speaks for. */
  records: z.array(z.string()),
});
export type Part = z.infer<typeof Part>;

export function failsUnexpectedly({ verdict }: Pick<CaseRun, 'verdict'>): boolean {
  return isFailure(verdict.outcome) && !verdict.asExpected;
}

export function resultsOf(run: Run): Results {
  const { cases, interrupted, conclusion, exploration, parts, unusedBinaries, changes } = run;
  return {
    schema: 1,
    ...(interrupted && { interrupted }),
    ...(conclusion && { conclusion }),
    ...(exploration && { exploration }),
    ...(parts && { parts }),
    ...(unusedBinaries && { unusedBinaries }),
    ...(changes && { changes }),
    cases: cases.map((it) => it.result),
  };
}
