// The reference and the cluster under test, kept in the same state.
import { isDeepStrictEqual } from 'node:util';
import { EtcdError, NotYet } from '../../etcd/client/errors.ts';
import { bodiesIn, type Body } from '../../model/api/body.ts';
import type { ApiRequest, Divergence, Exchange, Sent } from '../../model/exchange.ts';
import { firstDifference } from '../../requests/divergence.ts';
import type { Sides } from '../../requests/known.ts';
import {
  type Area,
  DELETE_USERS,
  DISARM,
  MARKER,
  RANGES,
  request,
  REVOKE_LEASES,
  SET_UP,
  type Theme,
} from '../../requests/state.ts';
import { mayWrite, raisesAlarm } from '../../requests/traits.ts';
import { unique } from '../../util/lists.ts';
import { and } from '../../util/wording.ts';
import { awaitAgreement } from '../conditions.ts';
import { StepFailure } from '../errors.ts';
import type { Member } from '../member.ts';
import { isUnanswered, type Side } from './side.ts';

/** A member that is down or joins later may have diverged by a few revisions more than those in sight. */
const SPARE_REVISIONS = 8;

export class Pair {
  /** The reference's revision, as the scratch area counts them: see `Side.offsets`. */
  revision = 1;
  /** The revision of the reference's last compaction, counted in the same way. */
  compacted = 0;
  /** The request that was sent last, which is the likely cause if a member exits. */
  latest?: { request: ApiRequest; via: string };
  /** Whether a request may have raised an alarm since the last set-up. */
  private mayHaveAlarm = false;
  private isFull = false;
  private hasDiverged = false;

  constructor(
    readonly reference: Side,
    readonly tested: Side,
  ) {}

  get sides(): Sides {
    const [reference = '', ...members] = [this.reference, this.tested].flatMap((side) =>
      side.cluster.members.flatMap((it) => it.version ?? []),
    );
    return { reference, members };
  }

  sent(request: ApiRequest): Sent {
    return {
      request,
      revision: this.revision,
      compacted: this.compacted,
      isFull: this.isFull || undefined,
    };
  }

  async exchange(via: Member, request: ApiRequest, area: Area = 'scratch'): Promise<Exchange> {
    const sent = this.sent(request);
    this.latest = { request, via: via.name };
    const [old, reply] = await Promise.all([
      this.reference.ask(this.referenceMember, request, area),
      this.tested.ask(via, request, area),
    ]);
    if (area === 'scratch') this.follow(request, old);
    return { ...sent, via: via.name, old, new: isDeepStrictEqual(old, reply) ? undefined : reply };
  }

  /** Empties the scratch area on both sides, and gives the exchanges of its set-up. */
  setUp(via: Member, theme: Theme): Promise<Exchange[]> {
    const attempt = async (): Promise<Exchange[]> => {
      const exchanges = await this.setUpOnce(via, theme);
      if (exchanges.some(isUnanswered)) throw new EtcdError('no answer', 'uncertain');
      return exchanges;
    };
    return this.tested.cluster.until('the set-up of a comparison', attempt, via);
  }

  private async setUpOnce(via: Member, theme: Theme): Promise<Exchange[]> {
    const cleanUp = [
      ...(this.mayHaveAlarm ? DISARM : []),
      ...(theme === 'auth' ? DELETE_USERS : []),
    ];
    await Promise.all([
      this.clear(this.reference, this.referenceMember, cleanUp),
      this.clear(this.tested, via, cleanUp),
    ]);
    this.revision = 1;
    this.compacted = 0;
    this.mayHaveAlarm = false;
    this.isFull = false;
    this.hasDiverged = false;
    const exchanges = [];
    for (const it of SET_UP[theme]) exchanges.push(await this.exchange(via, it));
    return exchanges;
  }

  /** Where the members first differ in the scratch area or in their revisions, if they do. */
  async divergence(): Promise<Divergence | undefined> {
    const { tested } = this;
    const { cluster } = tested;
    const learners = cluster.majority.filter((it) => it.learner);
    if (learners.length > 0) await awaitAgreement(cluster);
    const views = await Promise.all(
      cluster.majority.map(async (member) => {
        const range = { ...RANGES.scratch, serializable: member.learner };
        const read = () => member.client.send('Range', range);
        return { member: member.name, reply: await cluster.until('a read', read, member) };
      }),
    );
    const divergence = firstDifference(views, tested.offsets.scratch);
    this.hasDiverged ||= divergence !== undefined;
    return divergence;
  }

  get referenceMember(): Member {
    return this.reference.cluster.members[0] as Member;
  }

  private follow({ rpc, body }: ApiRequest, reply: Body): void {
    this.mayHaveAlarm ||= raisesAlarm({ rpc, body });
    if (reply.refused !== undefined) return;
    // A watch's header is that of its creation, and two writes follow it.
    const later = rpc === 'Watch' && !reply.cancel_reason ? 2 : 0;
    this.revision = Math.max(this.revision, revisionOf(reply) + later);
    if (rpc === 'Alarm' && body.alarm === 'NOSPACE' && mayWrite({ rpc, body }))
      this.isFull = body.action === 'ACTIVATE';
    if (rpc === 'Compact') this.compacted = Number(body.revision);
  }

  private async clear(side: Side, via: Member, cleanUp: ApiRequest[]): Promise<void> {
    for (const it of cleanUp) await side.sendUntilAnswered(via, it);
    await Promise.all(REVOKE_LEASES.map((it) => side.sendUntilAnswered(via, it)));
    await side.sendUntilAnswered(via, request('Put', { key: MARKER }));
    if (side === this.tested && this.hasDiverged) await this.levelRevisions(via);
    const reply = await side.sendUntilAnswered(via, request('DeleteRange', RANGES.scratch));
    if (reply.refused !== undefined) {
      const message = reply.refused as string;
      throw new StepFailure('refused', message, via.name, { message });
    }
    side.offsets.scratch = revisionOf(reply) - 1;
  }

  /**
   * Brings diverged members to one revision again, so that one bug does not hide the next. Each member
   * evaluates a compare by itself, so this txn writes only on those that are still behind. The set-up
   * then compacts away the history in which they differ.
   */
  private async levelRevisions(via: Member): Promise<void> {
    const { tested } = this;
    const revisions = await this.revisionsOfMembers();
    const goal = Math.max(...revisions) + SPARE_REVISIONS;
    const compare = [{ key: MARKER, target: 'MOD', result: 'LESS', mod_revision: goal }];
    const level = request('Txn', { compare, success: [{ request_put: { key: MARKER } }] });
    const length = goal - Math.min(...revisions) + SPARE_REVISIONS;
    await Promise.all(Array.from({ length }, () => tested.sendUntilAnswered(via, level)));
    // If a build's compares are wrong, every later request would be blamed for the same divergence.
    await tested.cluster.until('txns that compare mod_revision to level the members', async () => {
      const reached = unique(await this.revisionsOfMembers());
      if (reached.length > 1)
        throw new NotYet(`they were at revisions ${and(reached.map(String))}`);
    });
  }

  private async revisionsOfMembers(): Promise<number[]> {
    const { cluster } = this.tested;
    await awaitAgreement(cluster);
    return Promise.all(
      cluster.majority.map(async (it) =>
        revisionOf(await cluster.until('a status', () => it.client.send('Status', {}), it)),
      ),
    );
  }
}

export function revisionOf(reply: Body): number {
  return Number(bodiesIn(reply.header)[0]?.revision ?? 0);
}
