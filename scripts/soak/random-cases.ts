// Random legal cases on the latest patches. Each should be healthy, so any alarm needs explaining.
import { casesOf } from '../../harness/commands/load.ts';
import { toYaml } from '../../harness/matrix/write.ts';
import { actionsOf } from '../../harness/model/plan.ts';
import { LATEST } from '../../harness/model/version-table.ts';
import { planCase } from '../../harness/plan/planner.ts';
import { ReproError } from '../../harness/util/errors.ts';
import { Random } from '../../harness/util/random.ts';

export const VERSIONS = LATEST.slice(-3);

const MOST_MEMBERS = 5;

export interface WrittenCase {
  name: string;
  cluster: { size: number } & Record<string, unknown>;
  path: unknown[];
}

/** What an operator might do next: one item of a path, or a few that belong together. */
function drawItems(random: Random, number: number): unknown[] {
  const member = random.pick(['leader', 'follower', 'oldest', 'newest']);
  const [user, role] = [`user${number}`, `role${number}`];
  const put = { put: random.pick([1, 5, 60]) };
  return random.pick<unknown[]>([
    [put],
    ['snapshot'],
    ['check'],
    ['restart-each'],
    [{ restart: member }],
    [
      { [random.pick(['stop', 'kill'])]: member },
      put,
      random.pick(['check', put]),
      { start: member },
    ],
    [{ pause: member }, put, { resume: member }],
    [{ [random.pick(['stop', 'kill'])]: 'all' }, { start: 'all' }],
    [{ 'move-leader': random.pick(['oldest', 'newest']) }],
    [{ add: 'learner' }, put, 'check', { promote: 'newest' }],
    [{ add: 'voter' }],
    [{ remove: member }],
    [{ 'update-peer-url': 'follower' }],
    ['enable-auth'],
    [
      { 'add-role': role },
      { permit: { role, prefix: random.pick(['/', '/app/']) } },
      { 'add-user': { name: user, role } },
    ],
    [{ 'grant-lease': number + 1 }],
    [{ 'grant-lease': { id: number + 1, ttl: 2 } }],
    ['backup', put, 'restore'],
    [{ 'force-new-cluster': member }],
    [random.pick(['health', 'status', 'member-list', 'auth-status'])],
  ]);
}

export function drawHop(random: Random, to: string | undefined): Record<string, unknown> {
  return {
    to,
    strategy: random.pick(['in-place', 'in-place', 'replace', 'all-at-once']),
    order: random.pick(['oldest-first', 'newest-first', 'random']),
    leader: random.pick(['last', 'first', 'unsteered']),
  };
}

/** The planner takes it with no warning, and the cluster stays small. */
export function isLegal(written: WrittenCase): boolean {
  try {
    const [scenario] = casesOf(toYaml({ cases: [written] }), 'random.yaml');
    const plan = scenario && planCase(scenario, 1);
    const changes = actionsOf(plan ?? { phases: [] }).map((it) => it.do);
    const growth =
      changes.filter((it) => it === 'add').length - changes.filter((it) => it === 'remove').length;
    return plan?.warnings.length === 0 && growth < MOST_MEMBERS;
  } catch (error) {
    if (error instanceof ReproError) return false;
    throw error;
  }
}

export function randomCase(seed: number): WrittenCase {
  const random = new Random(seed);
  const written: WrittenCase = {
    name: `seed-${seed}`,
    cluster: {
      size: random.pick([1, 3, 3, 3, 3, 5]),
      bootstrap: random.pick(['static', 'static', 'learners', 'voters']),
      tls: random.below(4) === 0,
      traffic: random.below(2) === 0,
      flags: { 'bcrypt-cost': 4, ...(random.below(3) === 0 && { 'snapshot-count': 20 }) },
    },
    path: [],
  };
  const append = (items: unknown[]): void => {
    if (isLegal({ ...written, path: [...written.path, ...items] })) written.path.push(...items);
  };
  const first = random.below(VERSIONS.length);
  for (const version of VERSIONS.slice(first, first + 1 + random.below(3))) {
    written.path.push(written.path.length === 0 ? version : drawHop(random, version));
    for (let draws = 1 + random.below(4); draws > 0; draws--)
      append(drawItems(random, written.path.length));
  }
  return written;
}
