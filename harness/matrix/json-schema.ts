import * as z from 'zod';
import { HOP_POINT } from '../model/case.ts';
import { version } from '../model/steps/fields.ts';
import { STEPS } from '../model/steps/steps.ts';
import {
  WrittenBuiltInClient,
  WrittenCase,
  WrittenCluster,
  WrittenHop,
  WrittenMatrix,
  WrittenOwnClient,
  WrittenRepeat,
  WrittenUpgrade,
} from './schema.ts';

const orList = (item: z.ZodType): z.ZodType => z.union([item, z.array(item)]);

/** In a grid, any setting may be a list of its values. */
function withLists({ shape }: z.ZodObject): z.ZodObject {
  const entries = Object.entries<z.ZodType>(shape).map(([key, field]) => {
    const inner = field instanceof z.ZodOptional ? (field.unwrap() as z.ZodType) : field;
    const listed =
      key === 'flags' ? FLAGS : orList(inner instanceof z.ZodObject ? withLists(inner) : inner);
    const described = field.description ?? inner.description;
    const value = described ? listed.describe(described) : listed;
    return [key, field === inner ? value : value.optional()] as const;
  });
  return z.strictObject(Object.fromEntries(entries));
}

const FLAGS = z.record(
  z.string(),
  orList(z.union([z.string(), z.number(), z.boolean(), z.null()])),
);

const refused = z
  .string()
  .describe('etcd must refuse the step with this text.')
  .meta({ id: 'refused' })
  .optional();

function stepForms(): z.ZodType[] {
  return Object.entries(STEPS).flatMap(([name, { about, options, main }]) => {
    const short = main === undefined ? [] : [options.shape[main] as z.ZodType];
    const map = z.strictObject({
      [name]: z
        .union([
          options.extend({ refused }),
          ...short,
          ...(options.safeParse({}).success ? [z.null()] : []),
        ])
        .describe(about),
      refused,
    });
    return options.safeParse({}).success ? [z.literal(name).describe(about), map] : [map];
  });
}

/** What editors complete a matrix from. `npm run schema` writes it to matrix.schema.json. */
export function matrixJsonSchema(): object {
  const cluster = withLists(WrittenCluster).meta({ id: 'cluster' }).optional();
  const upgrade = withLists(WrittenUpgrade).meta({ id: 'upgrade' }).optional();
  const step = z.union(stepForms()).meta({ id: 'step' });
  const repeat = z.strictObject({
    repeat: WrittenRepeat.extend({ steps: z.array(step) }).describe('Take steps several times.'),
  });
  const at = z.record(z.string().regex(HOP_POINT), z.array(z.union([step, repeat]))).optional();
  const hop = withLists(WrittenHop.omit({ at: true })).extend({ at });
  const item = z.union([version, hop, step, repeat]).meta({ id: 'pathItem' });
  const path = z.array(orList(item)).min(1).describe('The first version, then hops and steps.');
  const client = z.union([WrittenBuiltInClient.shape.name, WrittenBuiltInClient, WrittenOwnClient]);
  const clients = orList(client)
    .describe('Real clients that run through the path.')
    .meta({ id: 'clients' })
    .nullish();
  const cases = z.array(WrittenCase.extend({ cluster, upgrade, clients, path })).min(1);
  const schema = z.toJSONSchema(WrittenMatrix.extend({ cluster, upgrade, clients, cases }), {
    io: 'input',
    target: 'draft-7',
  });
  return { ...schema, title: 'An etcd-upgrade-repro matrix', patternProperties: { '^x-': {} } };
}
