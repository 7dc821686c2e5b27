// npm run soak [-- --runs 500 --minutes 45 | --only-interruptions]. docs/speed.md has the method.
import { parseArgs } from 'node:util';
import { prepare } from './measure.ts';
import { INTERRUPTED_MATRIX, soakInterruptions } from './soak/interruptions.ts';
import { soakVerdicts } from './soak/verdicts.ts';

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '500' },
    minutes: { type: 'string', default: '45' },
    'only-interruptions': { type: 'boolean' },
  },
});
const isWhole = !values['only-interruptions'];

await prepare(isWhole ? 'matrices' : INTERRUPTED_MATRIX);
const deadline = AbortSignal.timeout(Number(values.minutes) * 60_000);
const complaints = await soakInterruptions();
if (isWhole) complaints.push(...(await soakVerdicts(Number(values.runs), deadline)));

console.log(complaints.length > 0 ? ['Failed:', ...complaints].join('\n  ') : 'Passed');
process.exitCode = complaints.length > 0 ? 1 : 0;
