import { DEFAULT_UPGRADE } from '../../matrix/settings.ts';
import type { UpgradeSettings } from '../../model/settings.ts';
import { allInOrder } from '../../util/async.ts';
import { type Procedure, withStage } from './procedure.ts';

/** Every procedure that is one move plainer, the biggest gains first. No version is ever skipped. */
function plainerThan(procedure: Procedure): Procedure[] {
  const { size, stages } = procedure;
  const candidates: Procedure[] = [
    ...(stages.length > 1 ? [stages.slice(0, -1), stages.slice(1)] : []).map((it) => ({
      ...procedure,
      stages: it,
    })),
    ...[1, 2, 3].filter((it) => it < size).map((it) => ({ ...procedure, size: it })),
    { ...procedure, bootstrap: 'static' },
    { ...procedure, busy: false },
    ...stages.flatMap(({ maintenance, upgrade }, index) => [
      ...maintenance.map((_, at) =>
        withStage(procedure, index, { maintenance: maintenance.toSpliced(at, 1) }),
      ),
      ...(index === 0 ? [] : plainerUpgrades(upgrade)).map((it) =>
        withStage(procedure, index, { upgrade: it }),
      ),
    ]),
  ];
  return candidates.filter((it) => JSON.stringify(it) !== JSON.stringify(procedure));
}

function plainerUpgrades(upgrade: UpgradeSettings): UpgradeSettings[] {
  const oneByOne = Object.entries(DEFAULT_UPGRADE).map(([key, value]) => ({
    ...upgrade,
    [key]: value,
  }));
  // A choice of any kind is plainer than chance.
  const chosen: UpgradeSettings[] = [
    { ...upgrade, leader: upgrade.leader === 'unsteered' ? 'first' : upgrade.leader },
    { ...upgrade, order: upgrade.order === 'random' ? 'newest-first' : upgrade.order },
  ];
  return [DEFAULT_UPGRADE, ...oneByOne, ...chosen];
}

/** Makes a procedure plainer for as long as it goes on failing, with so many candidates at once. */
export async function shrink(
  start: Procedure,
  stillFails: (procedure: Procedure) => Promise<boolean>,
  atOnce: number,
  resumeAt = 0,
): Promise<Procedure> {
  const moves = [...plainerThan(start).entries()];
  // The moves that did not work last time seldom do now, so they come last.
  const queue = [...moves.slice(resumeAt), ...moves.slice(0, resumeAt)];
  while (queue.length > 0) {
    const batch = queue.splice(0, atOnce);
    const fails = await allInOrder(batch.map(([, candidate]) => stillFails(candidate)));
    const [index, plainer] = batch[fails.indexOf(true)] ?? [];
    if (plainer) return shrink(plainer, stillFails, atOnce, index);
  }
  return start;
}
