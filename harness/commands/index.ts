// The library. docs/library.md describes it, and every export here is a promise to keep.
export { bisect, type Bisection, type BisectOptions } from './bisect/bisect.ts';
export { explore, type Exploration, type ExploreOptions } from './explore/explore.ts';
export { dryRun, type PlannedCase } from './dry-run.ts';
export { fetchReleases } from './fetch.ts';
export { inspect, type InspectOptions } from './inspect/inspect.ts';
export { list, type ListedCase } from './list.ts';
export { type Answer, rehearse, type RehearseOptions } from './rehearse/rehearse.ts';
export { report } from './report.ts';
export { type CaseDefinition, run, runCase, type RunOptions } from './run.ts';
export type { FinishedRun } from './records/publish.ts';
export { ReproError } from '../model/errors.ts';
export { eventsOf, lastTry } from '../model/record.ts';
export type { Binary } from '../model/binary.ts';
export type { Inspection, InspectionFinding } from '../model/inspection.ts';
export type { CaseRecord, RecordEvent } from '../model/record.ts';
export type { CaseResult, CaseRun, Results } from '../model/results.ts';
export type { Finding, Outcome, Verdict } from '../model/verdict.ts';
