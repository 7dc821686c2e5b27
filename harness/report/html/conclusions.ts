import type { Conclusion, Run } from '../../model/results.ts';

/** Each command's own conclusion, with the folder of its files. A merged run's keeps only their text. */
export function conclusionsIn({ conclusion, parts }: Run): (Conclusion & { folder: string })[] {
  return (parts ?? [{ conclusion, folder: '' }]).flatMap((it) =>
    it.conclusion ? { ...it.conclusion, folder: it.folder } : [],
  );
}
