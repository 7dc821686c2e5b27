const RESERVED: [RegExp, string][] = [
  [
    /-urls$|^initial-cluster|^name$|^socket-|^discovery|^proxy|distributed-tracing/,
    'the harness chooses every name and address, so that it only talks to the etcd that it started',
  ],
  [/-dir$|^config-file$/, 'the harness chooses every file and folder'],
  [
    /(cert|key|ca|crl)-file$|auto-tls$|client-cert-auth$/,
    'set `cluster.tls: true`, which makes throwaway certificates',
  ],
  [/^log-outputs?$|log-rotation|^log-package-levels$/, 'the harness reads the log itself'],
  [/^force-new-cluster$/, 'use the `force-new-cluster` step'],
  [/^(version|help|h)$/, 'etcd would print and exit'],
];

/** Why a matrix may not set this flag, if it may not. */
export function whyFlagIsRefused(name: string, value: string | null): string | undefined {
  if (!/^[a-z][a-z0-9-]*$/.test(name)) return 'is not a flag name: write `snapshot-count: 5`';
  if (name === 'log-level' && value !== null && !['debug', 'info'].includes(value)) {
    return 'must be debug or info: the harness reads what etcd logs at info';
  }
  if (name === 'auth-token' && value?.includes('-key=')) return 'cannot name key files';
  const reason = RESERVED.find(([pattern]) => pattern.test(name))?.[1];
  return reason && `cannot be set: ${reason}`;
}
