import * as z from 'zod';

export interface StepKind<Options extends z.ZodObject = z.ZodObject> {
  /** One sentence, for editors. */
  about: string;
  options: Options;
  /** The option that a plain value sets: `stop: m2` is `stop: { member: m2 }`. */
  main?: string;
}

export function stepKind<Shape extends z.ZodRawShape>(
  about: string,
  shape: Shape,
  main?: keyof Shape & string,
): StepKind<z.ZodObject<Shape, z.core.$strict>> {
  return { about, options: z.strictObject(shape), main };
}

type OptionsOf<Kind extends StepKind> =
  z.output<Kind['options']> extends Record<string, never> ? unknown : z.output<Kind['options']>;

/** The steps of a table, as a union told apart by `do`. */
export type StepOf<Table extends Record<string, StepKind>> = {
  [Name in keyof Table]: { do: Name } & OptionsOf<Table[Name]>;
}[keyof Table];

/** A function for each member of such a union. */
export type Handlers<Union extends { do: string }, Context, Result> = {
  [Name in Union['do']]: (context: Context, step: Extract<Union, { do: Name }>) => Result;
};

export function handle<Union extends { do: string }, Context, Result>(
  handlers: Handlers<Union, Context, Result>,
  context: Context,
  step: Union,
): Result {
  // TypeScript cannot see that the handler and the step are picked by the same name.
  const handler = handlers[step.do as Union['do']] as (context: Context, step: Union) => Result;
  return handler(context, step);
}
