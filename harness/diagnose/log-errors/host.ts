// Errors of the host that a member runs on, and of the settings that it is given.
import { type LogError, problem } from './log-error.ts';

export const HOST: LogError[] = [
  {
    bug: problem(
      'permission-denied',
      'etcd may not read or write one of its files',
      'After a restore or a copy as root, the files often belong to root and not to the user that etcd runs as.',
      'Give the path in the message to that user with `chown -R`. With SELinux, check its label too.',
    ),
    says: /(open|mkdir|stat|rename|chmod|remove) \S+( \S+)?: permission denied/,
    summary: 'the system denied etcd a file',
  },
  {
    bug: problem(
      'file-missing',
      'A certificate, key or config file is missing or unusable',
      'etcd reads these at its start, and a key must be the one that its certificate was made for.',
      'Check the path in the message, and that it is mounted where etcd runs.',
    ),
    says: /open \S+\.(crt|pem|key|cert?|ya?ml|conf): no such file|private key does not match public key|failed to find any PEM data|KeyFile and CertFile must both be present|cannot listen on TLS|TLS key\/cert .* must be provided/,
    summary: 'the member cannot load a file that its flags name',
  },
  {
    bug: problem(
      'address-in-use',
      'Another process listens on the port',
      'Often it is an earlier etcd, or one that a package started as a service.',
      'Find it with `ss -ltnp`, and stop it or choose another port.',
    ),
    says: /bind: address already in use/,
    summary: 'the member cannot listen on its port',
  },
  {
    bug: problem(
      'address-not-local',
      'A listen URL is not an IP address of this host',
      "The host's address may have changed. A host name or a public address belongs only in the URLs that are advertised.",
      'Correct `--listen-peer-urls` and `--listen-client-urls`. If the peer URL changes, also run `etcdctl member update`.',
    ),
    says: /bind: cannot assign requested address|expected IP in URL for binding/,
    summary: 'the member cannot listen at its address',
  },
  {
    bug: problem(
      'too-many-open-files',
      'etcd has run out of file descriptors',
      'Each client connection takes one.',
      'Raise the limit, as with `LimitNOFILE=65536` in the unit, and look for a client that leaks connections.',
    ),
    says: /too many open files|file descriptor limit.* too low/,
    summary: 'the member reached its limit of open files',
  },
  {
    bug: problem(
      'out-of-memory',
      'etcd ran out of memory',
      'Large ranges, many watchers and a large database all take memory.',
      'Raise the memory limit, and start the member again. Then look for large requests, and compact and defragment.',
    ),
    says: /runtime: out of memory|cannot allocate memory|Killed process \d+ \(etcd|etcd[\w@-]*\.service: .*(oom-kill|OOM killer)/,
    summary: 'the member was ended for want of memory',
  },
  {
    bug: problem(
      'unsupported-architecture',
      'etcd refuses to run on this processor',
      'Releases before 3.5 count arm64 as unsupported, for one.',
      'Set `ETCD_UNSUPPORTED_ARCH` to the name in the message, or use a later release.',
    ),
    // 3.5 logs its refusal in the same words as its consent, and only the level tells them apart.
    says: /unsupported platform without ETCD_UNSUPPORTED_ARCH|Refusing to run etcd on unsupported arch|"level": ?"error".*running etcd on unsupported arch/,
    summary: 'the member refused to start',
  },
  {
    bug: {
      id: 'flag-and-variable',
      title: 'etcd does not start, since a setting is given both as a flag and as a variable',
      workarounds: ['Keep one of the two.'],
    },
    says: /conflicting environment variable/,
    summary: 'etcd names a setting that it got twice',
  },
  {
    bug: problem(
      'settings-conflict',
      'etcd does not start, since its settings do not fit together',
      'It checks them before it touches any data.',
      'Change the flag that the message names.',
    ),
    says: /--advertise-client-urls is required|should be at least as 5 times|multiple discovery or bootstrap flags|unknown auto-compaction-mode|unexpected clusterState|URL (scheme must be|address does not have the form|must not contain a path)|unexpected error setting up [\w-]+-urls|is not a valid flag|cannot set --\S+ and --\S+ at the same time|cannot specify both flags|unrecognized feature gate|--logger=capnslog is removed|error parsing CompactionRetention|cipher suites cannot be configured/,
    summary: 'etcd refused its settings',
  },
];
