import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect } from 'chai';
import { parse } from 'yaml';
import { BUNDLED, findMatrices } from '../../../harness/matrix/files.ts';
import { matrixJsonSchema } from '../../../harness/matrix/json-schema.ts';

describe('matrix.schema.json', () => {
  const stored = JSON.parse(
    readFileSync(new URL('../../../matrix.schema.json', import.meta.url), 'utf8'),
  );
  const accepts = new Ajv({ strict: false, validateFormats: false }).compile(stored);

  it('is what `npm run schema` writes', () => {
    expect(stored).to.deep.equal(JSON.parse(JSON.stringify(matrixJsonSchema())));
  });

  it('accepts every bundled matrix', () => {
    const refused = findMatrices(BUNDLED).filter(
      (file) => !accepts(parse(readFileSync(file, 'utf8'))),
    );
    expect(refused).to.be.empty;
  });

  for (const wrong of [
    'path: [3.5.21, restart-all]',
    'path: [3.5]',
    'path: [3.5.21], cluster: { size: 0 }',
    'name: a',
  ]) {
    it(`refuses ${wrong}`, () => expect(accepts(parse(`cases: [{ ${wrong} }]`))).to.be.false);
  }
});
