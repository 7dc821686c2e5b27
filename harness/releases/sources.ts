import { ReproError } from '../model/errors.ts';
import type { Source, SourceName, Surroundings } from './source.ts';

/** In the default order. Each is loaded when first needed, so a warm cache loads none. */
const SOURCES = {
  release: async () => (await import('./sources/release.ts')).releaseSource,
  image: async () => (await import('./sources/image.ts')).imageSource,
  go: async () => (await import('./sources/go.ts')).goSource,
  conda: async () => (await import('./sources/conda.ts')).condaSource,
} satisfies Record<SourceName, () => Promise<(surroundings: Surroundings) => Source>>;

export const SOURCE_NAMES = Object.keys(SOURCES) as SourceName[];

/** The sources that `ETCDREPRO_SOURCES` names, in its order. */
export function chooseSources(surroundings: Surroundings): Map<SourceName, Source> {
  const words = surroundings.env.ETCDREPRO_SOURCES?.toLowerCase().match(/[^\s,]+/g) ?? SOURCE_NAMES;
  return new Map(
    words.map((word) => {
      const name = SOURCE_NAMES.find((it) => it === word);
      if (!name) {
        const known = SOURCE_NAMES.join(', ');
        throw new ReproError(`ETCDREPRO_SOURCES: "${word}" is not a source. Choose from ${known}.`);
      }
      let loaded: Promise<Source> | undefined;
      const source: Source = async (order) => {
        loaded ??= SOURCES[name]().then((create) => create(surroundings));
        return (await loaded)(order);
      };
      return [name, source];
    }),
  );
}
