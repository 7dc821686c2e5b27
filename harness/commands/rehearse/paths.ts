// The `path` of each kind of case, as it is written in a matrix.
import { applyFlagChanges, type FlagChanges, type UpgradeSettings } from '../../model/settings.ts';
import { hopsOf, minorsBetween, type Version } from '../../model/version.ts';
import { has } from '../../model/version-table.ts';
import { editsAlong } from './config/edits.ts';
import type { Subject } from './subject.ts';

type Item = string | Record<string, unknown>;

/** A change of binary, with the change of config that goes with it. */
interface Move {
  from: Version;
  to: Version;
  flags: FlagChanges;
}

export function pathAsGiven(subject: Subject, config: 'edited' | 'unedited' = 'edited'): Item[] {
  return pathOf(subject, config, (forth) => hop(forth));
}

/** Each hop takes each of these orders, whichever the other hops took. */
export function pathInOrders(subject: Subject, order: UpgradeSettings['order'][]): Item[] {
  return pathOf(subject, 'edited', (forth) => hop(forth, { order }));
}

/** Before each hop to a new minor version, one member tries the release and is put back. */
export function pathRollingBack(subject: Subject): Item[] {
  return pathOf(subject, 'edited', (forth, back) =>
    minorsBetween(forth.from, forth.to) > 0
      ? [...oneMember(forth), ...oneMember(back), ...hop(forth)]
      : hop(forth),
  );
}

/** Each hop that the downgrade API can undo is made, undone and made again. */
export function pathDowngrading(subject: Subject): Item[] {
  return pathOf(subject, 'edited', (forth, back) =>
    canDowngrade(back.from, back.to) ? [forth, back, forth].flatMap((it) => hop(it)) : hop(forth),
  );
}

export function canDowngrade(from: Version, to: Version): boolean {
  return has(from, 'downgrade') && minorsBetween(from, to) === -1;
}

/** `back` undoes `forth`: it brings back the old binary and the old config. */
function pathOf(
  { versions, config, restarts }: Subject,
  which: 'edited' | 'unedited',
  itemsFor: (forth: Move, back: Move) => Item[],
): Item[] {
  const edits = config ? editsAlong(config.read, versions) : [];
  let inForce = config?.split.flags ?? {};
  const items = hopsOf(versions).flatMap(({ from, to }, index) => {
    const flags = edits[index]?.[which] ?? {};
    const undone = Object.fromEntries(Object.keys(flags).map((it) => [it, inForce[it] ?? null]));
    inForce = applyFlagChanges(inForce, flags);
    const maintenance = restarts && minorsBetween(from, to) > 0 ? ['restart-each'] : [];
    return [
      ...maintenance,
      ...itemsFor({ from, to, flags }, { from: to, to: from, flags: undone }),
    ];
  });
  return [...versions.slice(0, 1), ...items];
}

function hop({ from, to, flags }: Move, settings = {}): Item[] {
  const hasLearners = has(from, 'learners') && has(to, 'learners');
  const extras = {
    ...settings,
    ...(unlessEmpty(flags) && { flags }),
    ...(!hasLearners && { joinAs: 'voter' }),
  };
  const roll = unlessEmpty(extras) ? { to, ...extras } : to;
  return canDowngrade(from, to) ? [{ downgrade: to }, roll] : [roll];
}

function oneMember({ to, flags }: Move): Item[] {
  return [{ restart: { member: 'oldest', version: to, flags: unlessEmpty(flags) } }, 'check'];
}

export function unlessEmpty<T extends object>(map: T): T | undefined {
  return Object.keys(map).length > 0 ? map : undefined;
}
