import { ReproError } from '../model/errors.ts';
import type { Source, SourceName, Surroundings } from './source.ts';
import { condaSource } from './sources/conda.ts';
import { goSource } from './sources/go.ts';
import { imageSource } from './sources/image.ts';
import { releaseSource } from './sources/release.ts';

/** In the default order. Each loads its libraries only when used, so a warm cache loads none. */
const SOURCES: Record<SourceName, (surroundings: Surroundings) => Source> = {
  release: releaseSource,
  image: imageSource,
  go: goSource,
  conda: condaSource,
};

export const SOURCE_NAMES = Object.keys(SOURCES) as SourceName[];

/** The sources that `ETCDREPRO_SOURCES` names, in its order. */
export function chooseSources(surroundings: Surroundings): Map<SourceName, Source> {
  const words = surroundings.env.ETCDREPRO_SOURCES?.match(/[^\s,]+/g) ?? SOURCE_NAMES;
  return new Map(
    words.map((word) => {
      const name = SOURCE_NAMES.find((it) => it === word.toLowerCase());
      if (name) return [name, SOURCES[name](surroundings)];
      const known = SOURCE_NAMES.join(', ');
      throw new ReproError(`ETCDREPRO_SOURCES: "${word}" is not a source. Choose from ${known}.`);
    }),
  );
}
