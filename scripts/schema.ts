import { writeFileSync } from 'node:fs';
import { matrixJsonSchema } from '../harness/matrix/json-schema.ts';

writeFileSync(
  new URL('../matrix.schema.json', import.meta.url),
  `${JSON.stringify(matrixJsonSchema(), null, 2)}\n`,
);
