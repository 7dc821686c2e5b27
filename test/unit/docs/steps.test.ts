import { expect } from 'chai';
import { STEPS } from '../../../harness/model/steps/steps.ts';
import { tableRowsOf } from '../../support/doc-tables.ts';

/** As the page writes an option: bold if a plain value sets it, starred if required. */
function written(name, field, isMain) {
  const absent = field.safeParse(undefined);
  const label = isMain ? `**\`${name}\`**` : `\`${name}\``;
  if (!absent.success) return `${label}\\*`;
  return absent.data === undefined ? label : `${label} = \`${absent.data}\``;
}

describe('docs/steps.md', () => {
  it('lists every step, with its options and their defaults, and nothing else', () => {
    const steps = Object.entries(STEPS).map(([step, { options, main }]) => [
      `\`${step}\``,
      Object.entries(options.shape)
        .map(([name, field]) => written(name, field, name === main))
        .join(', '),
    ]);
    expect(Object.fromEntries(tableRowsOf('steps.md'))).to.deep.equal(Object.fromEntries(steps));
  });
});
