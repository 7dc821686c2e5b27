// Real clients, which run through a path beside the harness's own traffic.
import * as z from 'zod';

export const KUBE_APISERVER = 'kube-apiserver';

/** A release that upstream, envtest and conda-forge all publish. */
export const DEFAULT_KUBERNETES = '1.34.0';

/** Where and how the commands of a step or a client are run. */
export interface CommandOptions {
  /** By `/bin/sh`. Otherwise a command is split into words, and nothing in it is expanded. */
  shell?: boolean;
  cwd?: string;
  /** In seconds. */
  timeout?: number;
}

export interface OwnClient extends CommandOptions {
  name: string;
  run: string;
  ready?: string;
  check?: string;
}

export interface BuiltInClient {
  name: typeof KUBE_APISERVER;
  version: string;
}

export type ClientSettings = OwnClient | BuiltInClient;

export function isOwn(client: ClientSettings): client is OwnClient {
  return 'run' in client;
}

export function commandsOf(client: ClientSettings): string[] {
  const { run, ready, check } = isOwn(client) ? client : ({} as Partial<OwnClient>);
  return [run, ready, check].filter((it) => it !== undefined);
}

/** A request to a client that serves others, such as kube-apiserver. */
export const ClientCall = z.object({
  client: z.string(),
  op: z.enum(['create', 'renew', 'watch']),
  tookMs: z.number(),
  error: z.string().optional(),
});
export type ClientCall = z.infer<typeof ClientCall>;

const Difference = z.object({ count: z.number(), examples: z.array(z.string()) });

/** The objects that a client showed at a checkpoint, beside those that etcd held. */
export const ClientView = z.object({
  client: z.string(),
  /** By a list call, or as the sum of the events of a watch. */
  by: z.enum(['list', 'watch']),
  stored: z.number(),
  /** Shown, and not in etcd. */
  extra: Difference,
  /** In etcd, and not shown. */
  missing: Difference,
});
export type ClientView = z.infer<typeof ClientView>;
