import * as z from 'zod';
import { at, type Place, ReproError } from '../util/errors.ts';
import { unknown } from '../util/wording.ts';
import { type Trail, YamlNode } from '../util/yaml.ts';
import { LIMITS } from './limits.ts';

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A list that stands for one of its items, in one case of a grid. */
export interface Choice {
  trail: Trail;
  index: number;
}

/** A value of a matrix that is not yet validated, and knows where it stands. */
export class Field {
  private constructor(
    private readonly source: Pick<YamlNode, 'placeOf'>,
    readonly value: unknown,
    readonly trail: Trail,
    private readonly choices: readonly Choice[],
  ) {}

  static root(text: string, file: string): Field {
    // Scalars stay text: as a number, the version 3.10 would turn into 3.1.
    const [root, second] = YamlNode.parse(file, text, {
      schema: 'failsafe',
      customTags: ['null'],
      merge: true,
    });
    if (second) throw new ReproError(at(second.placeOf([]), 'a matrix is one YAML document'));
    return new Field(root, root.data(LIMITS.aliasExpansion), [], []);
  }

  /** Of a matrix that was generated, and never was text. */
  static of(value: unknown, file: string): Field {
    return new Field({ placeOf: () => ({ file, line: 1 }) }, value, [], []);
  }

  get place(): Place {
    const written = this.trail.flatMap((key, depth) => {
      const choice = this.choiceAt(this.trail.slice(0, depth + 1));
      return choice ? [key, choice.index] : [key];
    });
    return this.source.placeOf(written);
  }

  child(key: PropertyKey): Field {
    const parent: unknown = this.value;
    const holds = typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key);
    const value: unknown = holds ? Reflect.get(parent, key) : undefined;
    return new Field(this.source, value, [...this.trail, key], this.choices);
  }

  children(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.child(index));
    return isMapping(this.value) ? Object.keys(this.value).map((key) => this.child(key)) : [];
  }

  /** The same place, read as if it held another value. */
  holding(value: unknown): Field {
    return new Field(this.source, value, this.trail, this.choices);
  }

  /** This field with each chosen list replaced by its chosen item. */
  choosing(choices: readonly Choice[]): Field {
    const field = new Field(this.source, this.value, this.trail, choices);
    return choices.length > 0 ? field.holding(field.chosenValue()) : field;
  }

  parse<T>(schema: z.ZodType<T>): T {
    // Compiling a schema takes longer than all that a matrix asks of it.
    const result = schema.safeParse(this.value, { error: explain, jitless: true });
    if (result.success) return result.data;
    const { path, message } = mostTelling(result.error.issues);
    return path.reduce<Field>((field, key) => field.child(key), this).refuse(message);
  }

  refuse(cause: string): never {
    const keys = this.trail.filter((key) => typeof key === 'string');
    const label = (keys[0] === 'cases' && keys.length > 1 ? keys.slice(1) : keys).join('.');
    throw new ReproError(at(this.place, label ? `${label}: ${cause}` : cause));
  }

  private choiceAt(trail: Trail): Choice | undefined {
    return this.choices.find((it) => it.trail.join('\0') === trail.join('\0'));
  }

  private chosenValue(): unknown {
    const choice = this.choiceAt(this.trail);
    if (choice) return this.child(choice.index).value;
    if (Array.isArray(this.value)) return this.children().map((it) => it.chosenValue());
    if (!isMapping(this.value)) return this.value;
    return Object.fromEntries(
      Object.keys(this.value).map((key) => [key, this.child(key).chosenValue()]),
    );
  }
}

const SHAPES: Record<string, string> = {
  object: 'a map of keys and values',
  record: 'a map of keys and values',
  array: 'a list',
  string: 'a single value',
};

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'unrecognized_keys': {
      const valid = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return unknown('key', issue.keys[0] ?? '', valid);
    }
    case 'invalid_value':
      return typeof issue.input === 'string'
        ? unknown('value', issue.input, issue.values.map(String))
        : `must be one of: ${issue.values.map(String).join(', ')}`;
    case 'invalid_type':
      return `must be ${SHAPES[issue.expected] ?? issue.expected}`;
    default:
      return undefined;
  }
}

/** A misspelt key comes before the missing one that it causes; of a union, the shape that fits. */
function mostTelling(issues: z.core.$ZodIssue[]): { path: PropertyKey[]; message: string } {
  const issue = issues.find((it) => it.code === 'unrecognized_keys') ?? issues[0];
  if (!issue) return { path: [], message: 'is not valid' };
  if (issue.code === 'unrecognized_keys') {
    return { path: [...issue.path, ...issue.keys.slice(0, 1)], message: issue.message };
  }
  if (issue.code === 'invalid_key') return { ...mostTelling(issue.issues), path: issue.path };
  if (issue.code !== 'invalid_union') return issue;
  const fits = issue.errors.find((branch) =>
    branch.every((it) => it.code !== 'invalid_type' || it.path.length > 0),
  );
  const inner = mostTelling(fits ?? issue.errors[0] ?? []);
  return { path: [...issue.path, ...inner.path], message: inner.message };
}
