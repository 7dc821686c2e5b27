import { explorationOf } from '../../harness/model/exploration.ts';

/** A find that came every time. It is of a known bug, unless its name begins with `new`. */
export function findOf(name, changes = {}) {
  const known = !name.startsWith('new');
  return {
    ...{ matrix: `found/${name}.yaml`, known, summary: `${name} happened`, seenAfterSeconds: 5 },
    ...(known
      ? { outcome: 'reproduced', signatures: [name] }
      : { outcome: 'broken', signatures: [], writeUp: `found/${name}.md` }),
    ...{ rate: { failed: 5, runs: 5 }, atRealTiming: true, harmsData: false, ...changes },
  };
}

export function searchOf(finds, changes = {}) {
  const effort = { paths: [['3.7.5']], seeds: [1], procedures: 10, followUps: 2, seconds: 60 };
  return explorationOf(finds, '/run', {
    ...effort,
    covered: { size: { 3: 10 } },
    notTried: [],
    errors: [],
    ...changes,
  });
}
