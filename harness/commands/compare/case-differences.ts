// The differences that a run's cases have found.
import { COMPARED } from '../../checks/differences.ts';
import type { Difference } from '../../model/difference.ts';
import { compareFaults, describeFault, faultsOf } from '../../model/fault.ts';
import type { CaseRun } from '../../model/results.ts';
import { faultsAllowedBy } from '../../model/settings.ts';
import { groupBy } from '../../util/lists.ts';

/** Whether a check of this name compares the cluster with the reference. Such a check never stops a case. */
export function isComparison(check: string): boolean {
  return Object.values<string>(COMPARED).includes(check);
}

/** A case is allowed the bugs that the old version has by itself. */
export function isShared({ known }: Difference, { header }: CaseRun): boolean {
  return faultsAllowedBy(header.expect).some((it) => it.code === known?.id);
}

/** A crash, lost data or any other failure of a case is a difference too, though no reply shows it. */
export function differencesOf(run: CaseRun): Difference[] {
  const { verdict, header } = run;
  const told = verdict.differences.filter((it) => !isShared(it, run));
  const others = compareFaults(faultsAllowedBy(header.expect), faultsOf(verdict))
    .worse.filter(({ source }) => !isComparison(source))
    .filter(({ code }) => !told.some((it) => it.known?.id === code))
    .map((fault): Difference => {
      const bug = verdict.findings.find((it) => it.bug.id === fault.code)?.bug;
      return {
        area: 'upgrade',
        summary: `The case ${header.name} failed: ${describeFault(fault)}`,
        request: header.rerun,
        old: null,
        new: fault.example,
        known: bug ? { id: bug.id, link: bug.issues?.[0] ?? '', isIntended: false } : null,
      };
    });
  return [...told, ...others];
}

/** An example that was shrunk to the end counts as smaller than any other, however short. */
const UNSHRUNK = 1e6;

/** A read of the stored state needs no shrinking. */
export function sizeOfExample(difference: Difference | undefined): number {
  if (!difference?.request) return 2 * UNSHRUNK;
  const { area, example, request } = difference;
  const isSmallest = area === 'state' || example?.shrinking === 'done';
  return JSON.stringify(example?.requests ?? [request]).length + (isSmallest ? 0 : UNSHRUNK);
}

/** Several cases meet the same difference. It is listed once, with its shortest example. */
export function distinct(differences: Difference[]): Difference[] {
  const kindOf = ({ known, area, request, paths, summary }: Difference): string =>
    known?.id ??
    JSON.stringify([
      area,
      typeof request === 'object' && request ? request.rpc : summary,
      paths?.[0]?.replace(/\d+/g, ''),
    ]);
  return groupBy(differences, kindOf).map((alike) =>
    alike.reduce((a, b) => (sizeOfExample(b) < sizeOfExample(a) ? b : a)),
  );
}
