import { join } from 'node:path';
import type { Certificates } from '../etcd/certificates.ts';
import type { Client, Login } from '../etcd/client/client.ts';
import { urlOf } from '../etcd/client/endpoint.ts';
import { EtcdError, NotYet } from '../etcd/client/errors.ts';
import { askVersions } from '../etcd/client/probes.ts';
import { downgradeFlags, type MemberConfig, serverArguments } from '../etcd/flags.ts';
import { crashIn, snapshotSenderOf } from '../etcd/log-lines.ts';
import type { Launch } from '../model/launch.ts';
import type { MemberId, MemberName } from '../model/member.ts';
import type { EventOf } from '../model/record.ts';
import type { NewEvent, Recorder } from '../model/recorder.ts';
import type { ClusterSettings, Flags } from '../model/settings.ts';
import type { RosterEntry } from '../model/topology.ts';
import { type Minor, minorOf } from '../model/version.ts';
import { type Feature, has } from '../model/version-table.ts';
import type { Address, Exit, LaunchOptions, RunningMember, Site } from '../runtime/runtime.ts';
import { Connection } from './connection.ts';
import { explainExit, StepFailure } from './errors.ts';
import { ABSENT_KEY } from './keys.ts';
import { MemberLog } from './member-log.ts';

export type Ending = Exclude<EventOf<'member-ended'>['how'], 'exited' | 'refused'>;

export interface Addresses {
  client: Address;
  /** The advertised ones first. */
  peers: Address[];
}

/** What a member needs of its cluster. */
export interface MemberContext {
  readonly settings: ClusterSettings;
  readonly site: Site;
  readonly recorder: Recorder;
  readonly certificates?: Certificates;
  readonly token: string;
  readonly members: Member[];
  readonly login?: Login;
  readonly downgradingTo?: Minor;
  redactLine(line: string): string;
  nameOf(id: MemberId): string;
  emit(event: NewEvent): void;
  interrupt(reason: Error): void;
}

/** One member, across its starts. */
export class Member {
  id?: MemberId;
  version?: string;
  learner = false;
  state: RosterEntry['state'] = 'unstarted';
  /** Whom it is told of at its first start. */
  origin?: Pick<MemberConfig, 'initialCluster' | 'state'>;
  /** The member through which it was added. */
  addedVia?: Member;
  reusesAddress = false;
  /** Set once we have asked for its end, so that the end is no failure. */
  ending?: Ending;
  /** The last raft index that it was seen to have applied. */
  applied = 0;
  /** When it was last seen to have applied all that was committed. */
  caughtUpAt = 0;
  /** The last applied index at which its `db` file was known to be up to date, in this start. */
  storedThrough = 0;
  /** The flags that the matrix gave it for its latest start. */
  flags: Flags = {};
  isolated?: boolean;
  cutFrom?: MemberName[];
  /** Set for a start that the plan expects to fail, so that its exit is no failure. */
  mustFail = false;
  readonly log: MemberLog;
  lastExit?: Exit;
  private run?: { process: RunningMember; connection: Connection; ended: Promise<void> };

  constructor(
    private readonly cluster: MemberContext,
    readonly name: MemberName,
    public addresses: Addresses,
  ) {
    this.log = new MemberLog({
      redactLine: (line) => cluster.redactLine(line),
      onLines: (lines) => cluster.recorder.log(name, lines),
      onFlood: () =>
        cluster.emit({
          type: 'note',
          text: `${name} floods its log: from here on only the last lines of each start are kept.`,
        }),
      onMilestone: (milestone, line) => {
        const sender = milestone === 'receivedSnapshot' && snapshotSenderOf(line);
        if (sender)
          cluster.emit({ type: 'snapshot-received', member: name, from: cluster.nameOf(sender) });
      },
    });
  }

  /** Its name again, so that a `Member` can be passed wherever a `RosterEntry` is wanted. */
  get member(): MemberName {
    return this.name;
  }

  get rosterEntry(): RosterEntry {
    const { member, id, version, learner, state, isolated, cutFrom } = this;
    return { member, id, version, learner, state, isolated, cutFrom };
  }

  get dataDir(): string {
    return join(this.cluster.site.folder, this.name);
  }

  get dbFile(): string {
    return join(this.dataDir, 'member', 'snap', 'db');
  }

  get peerUrls(): string[] {
    const advertised = this.addresses.peers.slice(0, this.cluster.settings.peerUrls.advertise);
    return advertised.map((it) => this.url(it.advertise));
  }

  /** Its own log says that it has bound its ports, so whatever answers there is ours. */
  get isListening(): boolean {
    return this.state === 'running' && !this.ending && this.log.timeOf('listening') !== undefined;
  }

  /** The client port is silent until the member has published itself through a quorum. */
  get isServing(): boolean {
    return this.isListening && this.log.timeOf('serving') !== undefined;
  }

  /** Whether the release of its latest start has this feature. */
  supports(feature: Feature): boolean {
    return this.version !== undefined && has(this.version, feature);
  }

  get connection(): Connection {
    if (!this.run || !this.isListening) throw new NotYet(`${this.name} is not listening`);
    return this.run.connection;
  }

  get client(): Client {
    return this.clientAs(this.cluster.login);
  }

  clientAs(login: Login | undefined): Client {
    if (!this.isServing) throw new NotYet(`${this.name} does not serve clients`);
    if (!login) return this.connection.grpc();
    const { username: name, password } = login;
    const onStaleToken = (message: string): void => {
      const text = `${this.name} refused the token of ${name} (${message}), so the tool logged in again.`;
      this.cluster.emit({ type: 'workaround', kind: 'login', text, message });
    };
    return this.connection.grpc({ name, password, logIn: () => this.logIn(login), onStaleToken });
  }

  /** A learner takes no login, but honours the token of a voter's. */
  private async logIn(login: Login): Promise<string> {
    const voter = [this, ...this.cluster.members].find(
      (it) => it.isServing && !it.learner && !it.isolated,
    );
    if (!voter) throw new EtcdError('no voter serves clients', 'transient');
    const logIn = (): Promise<string> => voter.clientAs(undefined).logIn(login);
    const token = await logIn();
    if (voter === this) return token;
    // A member holds a call until it has applied the entry before the token's login, but it knows the
    // token only after the login itself. A call with a second token makes it wait long enough.
    const next = this.connection.grpc({ name: `after ${token}`, password: login.password, logIn });
    await next.readLocal(ABSENT_KEY).catch(() => undefined);
    return token;
  }

  /** A fault of the tool or of the binary that it was given, which would explain a failure. */
  async harnessFault(wasWaitedFor: boolean): Promise<string | undefined> {
    if (!this.run) return undefined;
    const { process, connection } = this.run;
    if (this.log.lines.length === 0)
      return `${process.command[0] ?? 'the binary'} is not a working etcd: as ${this.name} it logged nothing`;
    // One that has only just started may answer a moment before it logs that it does.
    if (!wasWaitedFor || this.state !== 'running' || this.ending || this.isServing)
      return undefined;
    const call = this.isListening
      ? connection.grpc().read(ABSENT_KEY)
      : connection.askPeer((port) => askVersions(port, 1000));
    const answers = await call.then(
      () => true,
      (error: unknown) => error instanceof EtcdError && error.kind === 'refused',
    );
    if (!answers) return undefined;
    return `${this.name} answers calls, but has not logged that in words that this tool knows: use a later etcd-upgrade-repro`;
  }

  /** Whether its last start ended before it had closed its data. */
  get wasKilled(): boolean {
    return this.lastExit?.signal === 'SIGKILL' && this.log.timeOf('closedData') === undefined;
  }

  get knownId(): MemberId {
    if (this.id === undefined) throw new StepFailure('unmet', `no member has listed ${this.name}`);
    return this.id;
  }

  config(launch: Partial<Launch> = {}, listening = this.addresses.peers): MemberConfig {
    const { settings, token, certificates, downgradingTo } = this.cluster;
    return {
      name: this.name,
      dataDir: this.dataDir,
      listenPeerUrls: listening.map((it) => this.url(it.listen)),
      advertisePeerUrls: this.peerUrls,
      listenClientUrl: this.url(this.addresses.client.listen),
      advertiseClientUrl: this.url(this.addresses.client.advertise),
      initialCluster: { ...this.origin?.initialCluster, [this.name]: this.peerUrls },
      state: this.origin?.state ?? 'new',
      token,
      certificates: certificates?.files,
      forceNewCluster: launch.forceNewCluster,
      timing: settings.timing,
      downgradedTo: minorOf(launch.version ?? '') === downgradingTo ? launch.version : undefined,
      flags: launch.flags ?? {},
    };
  }

  async launch(launch: Launch, env?: LaunchOptions['env']): Promise<void> {
    const { cluster, name: member } = this;
    const { version, unreachable } = launch;
    const { client, peers } = this.addresses;
    const listening = unreachable ? [await cluster.site.allocate(member)] : peers;
    const firstLogLine = this.log.length + 1;
    const config = this.config(launch, listening);
    this.log.begin();
    const process = await cluster.site.launch({
      member,
      version,
      args: serverArguments(config),
      env,
      addresses: [client, ...listening],
      onOutput: (text) => this.log.take(text),
    });
    Object.assign(this, { version, state: 'running', ending: undefined, storedThrough: 0 });
    this.flags = config.flags;
    cluster.emit({
      type: 'member-started',
      member,
      version,
      command: process.command,
      firstLogLine,
      unreachable,
    });
    if (Object.keys(downgradeFlags(config)).length > 0) {
      const text = `${member} was told to check every 100 ms whether the downgrade is over.`;
      cluster.emit({ type: 'shortcut', kind: 'downgrade-check', text });
    }
    const connection = new Connection(member, client, listening, cluster.certificates?.pems);
    const ended = process.exited.then((exit) => {
      connection.close();
      this.onExit(exit);
    });
    this.run = { process, connection, ended };
  }

  /** Sends the signal that ends it, and waits for the end. */
  async end(ending: Ending, signal: 'SIGTERM' | 'SIGKILL' = 'SIGKILL'): Promise<void> {
    this.ending = ending;
    // etcd waits for open connections before it stops.
    this.run?.connection.close();
    await this.run?.process.signal(signal);
    await this.run?.ended;
  }

  async setPaused(paused: boolean): Promise<void> {
    if (this.state === (paused ? 'running' : 'paused')) this.state = paused ? 'paused' : 'running';
    await this.freeze(paused);
  }

  /** Unlike a pause, this is for a moment only, and changes nothing in the roster. */
  async freeze(frozen: boolean): Promise<void> {
    await this.run?.process.signal(frozen ? 'SIGSTOP' : 'SIGCONT');
  }

  private onExit(exit: Exit): void {
    this.log.end();
    const how = this.ending ?? (this.mustFail ? 'refused' : 'exited');
    this.state = how === 'exited' ? how : 'stopped';
    this.lastExit = exit;
    const crash = this.ending && crashIn(this.log.lines);
    this.cluster.emit({
      type: 'member-ended',
      member: this.name,
      how,
      ...exit,
      crash,
    });
    if (how === 'exited') this.cluster.interrupt(explainExit(this.name, exit, this.log.lines));
  }

  private url(address: string): string {
    return urlOf(address, this.cluster.settings.tls);
  }
}
