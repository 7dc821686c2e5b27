import * as z from 'zod';
import type { KUBE_APISERVER } from './client.ts';

/** Where a program came from. */
export const Binary = z.object({
  version: z.string(),
  /** A file, or for a container the image's name. */
  path: z.string(),
  /** `binary` is the user's own build; `go` and `conda` are rebuilds, not upstream's bytes. */
  source: z.enum(['binary', 'release', 'image', 'go', 'conda']),
  /** Of the file, or for a container the image's id. */
  sha256: z.string(),
  gitSha: z.string().optional(),
  /** What a reader should know before trusting it, such as a missing upstream checksum. */
  caveat: z.string().optional(),
});
export type Binary = z.infer<typeof Binary>;

export const PROGRAMS = ['etcd', 'etcdctl', 'etcdutl'] as const;
/** One of an etcd release, or a client. */
export type Program = (typeof PROGRAMS)[number] | typeof KUBE_APISERVER;
