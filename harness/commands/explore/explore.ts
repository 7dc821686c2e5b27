import * as z from 'zod';
import type { Conclusion } from '../../model/results.ts';
import { hopsOf, minorsBetween, type Version } from '../../model/version.ts';
import { type Job, planJobs } from '../../runner/jobs.ts';
import { checkBinaries, checkOptions } from '../../runner/options.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { count } from '../../util/wording.ts';
import { casesOf } from '../load.ts';
import { finish, type FinishedRun, openRunner } from '../reported-run.ts';
import { Generator } from './generator.ts';
import { matrixFor } from './procedure.ts';
import { CONFIRMING_RUNS, type Find, Search, type SearchOptions } from './search.ts';
import { fingerprintOf, type Trial } from './trials.ts';

export type ExploreOptions = SearchOptions;

export interface Exploration {
  schema: 1;
  found: Find[];
  /** Failures that were seen, but did not come again every time. */
  unconfirmed: string[];
  /** How many distinct procedures were run. */
  procedures: number;
  /** For each choice, how many of them made it. */
  covered: Record<string, Record<string, number>>;
  seconds: number;
}

/** Searches for an ordinary procedure along a path that fails every time. */
export async function explore(
  versions: Version[],
  options: ExploreOptions = {},
): Promise<FinishedRun & { exploration: Exploration }> {
  checkOptions(options, { budgetSeconds: z.number().positive(), first: z.boolean() });
  checkBinaries(options, versions);
  ensureLegal(versions);
  // The line for each of hundreds of runs would bury what matters.
  const runner = await openRunner({ ...options, onCase: undefined });
  const reasons = await Promise.all(unique(versions).map((it) => runner.whyUnavailable(it)));
  if (reasons.some(Boolean)) throw new ReproError(reasons.filter(Boolean).join('\n\n'));

  const search = new Search(runner, versions, options);
  const workers = await Promise.allSettled(
    Array.from({ length: runner.jobs }, () => search.work()),
  );
  const crashed = workers.find((it) => it.status === 'rejected');
  if (crashed && !options.signal?.aborted) throw crashed.reason;
  options.onProgress?.({ subject: 'explore', text: 'done', fleeting: true, done: true });

  const { finds, trials } = search;
  const exploration: Exploration = {
    schema: 1,
    found: [...finds.values()],
    unconfirmed: [...search.confirmations.keys()].filter((outcomeKey) => !finds.has(outcomeKey)),
    procedures: trials.all.length,
    covered: coverageOf(trials.all),
    seconds: Math.round(search.seconds),
  };
  return {
    ...(await finish(runner, conclude(exploration, search), search.notable)),
    exploration,
  };
}

/** The first procedures that a search with this seed would try. */
export function planExploration(versions: Version[], options: ExploreOptions): Job[] {
  ensureLegal(versions);
  const generator = new Generator(versions, options.seed ?? 1);
  const legal = Array.from({ length: 100 }, () => generator.next().procedure).filter(fingerprintOf);
  const cases = legal
    .slice(0, 3)
    .flatMap((it, index) => casesOf(matrixFor(it, { name: `p${index + 1}` }), 'explore.yaml'));
  return planJobs(cases, { timing: options.timing });
}

function ensureLegal(versions: Version[]): void {
  for (const { from, to } of hopsOf(versions)) {
    if ([0, 1].includes(minorsBetween(from, to))) continue;
    throw new ReproError(
      `${from} to ${to} is no legal hop: explore goes up one minor version at a time`,
    );
  }
}

function coverageOf(trials: Trial[]): Exploration['covered'] {
  const covered: Exploration['covered'] = {};
  for (const { procedure, outcomeKeys } of trials) {
    const { size, bootstrap, busy, stages } = procedure;
    const hops = stages.slice(1).map((it) => it.upgrade);
    const maintenance = stages.flatMap((it) => it.maintenance);
    const choices = {
      size: [String(size)],
      bootstrap: [bootstrap],
      strategy: hops.map((it) => it.strategy),
      order: hops.map((it) => it.order),
      leader: hops.map((it) => it.leader),
      snapshots: [
        busy ? 'all the time' : maintenance.includes('snapshot') ? 'between hops' : 'none',
      ],
      restarts: [maintenance.includes('restart-each') ? 'between hops' : 'none'],
      outcome: outcomeKeys.slice(0, 1),
    };
    for (const [name, values] of Object.entries(choices)) {
      const counts = (covered[name] ??= {});
      for (const value of unique(values)) counts[value] = (counts[value] ?? 0) + 1;
    }
  }
  return covered;
}

function conclude(
  { found, unconfirmed, procedures, covered, seconds }: Exploration,
  { followUps, errors }: Search,
): Conclusion {
  const tally = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .map(([value, times]) => `${value} (${times})`)
      .join(', ');
  const sections = [
    {
      title: `Covered: ${count(procedures, 'distinct procedure')}, ${followUps} of them following up on latent damage`,
      lines: Object.entries(covered).map(([name, counts]) => `${name}: ${tally(counts)}`),
    },
    { title: 'Errors, which say nothing about etcd', lines: errors },
    { title: 'Seen, but not every time', lines: unconfirmed },
    {
      title: `Found, and confirmed by ${CONFIRMING_RUNS} runs and one more at etcd's own timing`,
      lines: found.flatMap((it) => [
        `After ${it.seenAfterSeconds} s: ${it.summary}`,
        `  ${it.matrix}`,
      ]),
    },
  ];
  const what =
    found.length > 0 ? count(found.length, 'failure') : 'no failure that comes every time';
  return {
    headline: `Found ${what} in ${seconds} s.`,
    good: found.length + errors.length === 0,
    sections: sections.filter((it) => it.lines.length > 0),
  };
}
