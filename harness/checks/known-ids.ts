import { SIGNATURES } from './signatures/index.ts';
import { TRIGGERS } from './triggers.ts';

/** What a matrix may name in `expect` and `requires`. */
export const KNOWN_IDS = {
  signatures: SIGNATURES.map((it) => it.bug.id),
  triggers: [...TRIGGERS.keys()],
};
