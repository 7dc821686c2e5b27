/** A fault of the input or the environment. Its message is all that the user sees. */
export class ReproError extends Error {
  override name = 'ReproError';
}

/** A place in a file that a user wrote. */
export interface Place {
  file: string;
  line?: number;
}

export function at({ file, line }: Place, cause: string): string {
  return `${file}${line === undefined ? '' : `:${line}`}: ${cause}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
