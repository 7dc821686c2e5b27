import { ReproError } from '../util/errors.ts';
import type { FetchContext, Source, SourceName } from './source.ts';
import { condaSource } from './sources/conda.ts';
import { goSource } from './sources/go.ts';
import { imageSource } from './sources/image.ts';
import { releaseSource } from './sources/release.ts';

/** In the default order. Each loads its libraries only when used, so a warm cache loads none. */
const SOURCES: Record<SourceName, (context: FetchContext) => Source> = {
  release: releaseSource,
  image: imageSource,
  go: goSource,
  conda: condaSource,
};

export const SOURCE_NAMES = Object.keys(SOURCES) as SourceName[];

/** The sources that `ETCDREPRO_SOURCES` names, in its order. */
export function chooseSources(context: FetchContext): Map<SourceName, Source> {
  const words = context.env.ETCDREPRO_SOURCES?.match(/[^\s,]+/g) ?? SOURCE_NAMES;
  return new Map(
    words.map((word) => {
      const name = SOURCE_NAMES.find((it) => it === word.toLowerCase());
      if (name) return [name, SOURCES[name](context)];
      const known = SOURCE_NAMES.join(', ');
      throw new ReproError(`ETCDREPRO_SOURCES: "${word}" is not a source. Choose from ${known}.`);
    }),
  );
}
