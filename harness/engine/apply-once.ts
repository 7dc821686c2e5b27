import { EtcdError } from '../etcd/client/errors.ts';
import type { Cluster } from './cluster.ts';
import type { Member } from './member.ts';

export interface UniqueChange<T> {
  /** Such as `m4 to be added`. */
  wanted: string;
  via: Member;
  send: () => Promise<T>;
  /** Reads whether it has been applied, and gives its result if so. */
  lookUp: () => Promise<T | undefined>;
}

/**
 * Makes a change that must not be applied twice. After an attempt that may have gone through, it
 * reads before it sends again; and it reads again before it believes a refusal, which the first
 * attempt, arriving late, may have caused.
 */
export function applyOnce<T>(
  cluster: Cluster,
  { wanted, via, send, lookUp }: UniqueChange<T>,
): Promise<T> {
  let inDoubt = false;
  const attempt = async (): Promise<T> => {
    const applied = inDoubt ? await lookUp() : undefined;
    if (applied !== undefined) return applied;
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof EtcdError)) throw error;
      const late = inDoubt && error.kind === 'refused' ? await lookUp() : undefined;
      if (late !== undefined) return late;
      inDoubt ||= error.kind === 'uncertain';
      throw error;
    }
  };
  return cluster.until(wanted, attempt, via);
}
