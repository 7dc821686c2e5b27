import type { CaseRun } from '../../model/results.ts';
import { VERSION_COLOURS } from './styles/theme.ts';

/** The CSS class that colours a version. */
export type Palette = (version: string) => string;

/** One palette serves a whole matrix, so that a version looks the same in every case of it. */
export function paletteOf(cases: Pick<CaseRun, 'header'>[]): Palette {
  const used = cases.flatMap(({ header }) => [
    ...header.versions,
    ...header.binaries.map((it) => it.version),
  ]);
  const versions = [...new Set(used)];
  return (version) => `v${Math.max(0, versions.indexOf(version)) % VERSION_COLOURS.length}`;
}
