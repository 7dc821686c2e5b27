import { INVARIANT_NAMES } from '../checks/invariants.ts';
import { SIGNATURES } from '../checks/signatures/index.ts';
import { TRIGGERS } from '../checks/triggers.ts';
import type { KnownIds } from '../matrix/cases.ts';
import { ACTION_NAMES } from '../plan/titles.ts';

export const KNOWN_IDS: KnownIds = {
  signatures: SIGNATURES.map((it) => it.bug.id),
  triggers: [...TRIGGERS.keys()],
  failing: [...ACTION_NAMES, ...INVARIANT_NAMES],
};
