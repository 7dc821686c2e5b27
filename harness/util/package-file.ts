import { fileURLToPath } from 'node:url';

/** This module lies two folders below the package's root in the source, in dist/ and in the bundle. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
