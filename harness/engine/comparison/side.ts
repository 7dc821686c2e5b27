// One side of a comparison: the reference, or the cluster under test.
import { EtcdError } from '../../etcd/client/errors.ts';
import type { Body } from '../../model/api/body.ts';
import { requestOf, RPCS } from '../../model/api/rpcs.ts';
import { type ApiRequest, type Exchange, NO_ANSWER, NOBODY } from '../../model/exchange.ts';
import { normalise, shiftRevisions } from '../../requests/replies.ts';
import { type Area, PASSWORD } from '../../requests/state.ts';
import { isAnsweredByLeader, isFleeting, mayWrite } from '../../requests/traits.ts';
import type { Cluster } from '../cluster.ts';
import { ABSENT_KEY } from '../keys.ts';
import type { Member } from '../member.ts';
import { transmit } from './transport.ts';

export function isUnanswered(exchange: Exchange): boolean {
  return exchange.old.status === NO_ANSWER || exchange.new?.status === NO_ANSWER;
}

export class Side {
  /**
   * Each area counts its revisions from 1, as if it had a new cluster to itself. So both sides take
   * the same requests, whatever else has been written to the cluster. These are what to add.
   */
  readonly offsets: Record<Area, number> = { seeded: 0, scratch: 0 };
  /** The members that are known to have applied the last write. */
  private current = new Set<Member>();

  constructor(readonly cluster: Cluster) {}

  get voters(): Member[] {
    return this.cluster.majorityVoters;
  }

  /** The member's reply in the area's own revisions, rid of what differs by chance. */
  async ask(via: Member, request: ApiRequest, area: Area): Promise<Body> {
    const { rpc, body } = request;
    const offset = this.offsets[area];
    const reply = await this.send(via, {
      ...request,
      body: shiftRevisions(requestOf(rpc), body, offset),
    });
    if (reply.refused !== undefined) return reply;
    if (isFleeting(request))
      await this.sendUntilAnswered(via, { rpc: 'LeaseRevoke', body: { ID: reply.ID } });
    const { response } = RPCS[rpc === 'RangeStream' ? 'Range' : rpc];
    return normalise(rpc, response, shiftRevisions(response, reply, -offset));
  }

  /** The reply as etcd gave it. A call is sent again only if that cannot apply it twice. */
  async send(via: Member, request: ApiRequest): Promise<Body> {
    await this.catchUp(isAnsweredByLeader(request) ? this.voters : [via]);
    const { as } = request;
    const login = as === undefined ? this.cluster.login : { username: as, password: PASSWORD };
    const call = async (): Promise<Body> => {
      try {
        return await transmit(via, as === NOBODY ? undefined : login, request);
      } catch (error) {
        if (!(error instanceof EtcdError)) throw error;
        if (error.kind === 'refused') return { refused: error.message, status: error.status };
        if (error.kind !== 'uncertain' || !mayWrite(request)) throw error;
        return { refused: error.message, status: NO_ANSWER };
      }
    };
    const reply = await this.cluster.until(`an answer to ${request.rpc}`, call, via);
    if (mayWrite(request)) this.current = new Set([via]);
    return reply;
  }

  /** Sends a request that does no harm if it is applied twice, until it is answered. */
  sendUntilAnswered(via: Member, request: ApiRequest): Promise<Body> {
    const send = async (): Promise<Body> => {
      const reply = await this.send(via, request);
      if (reply.status === NO_ANSWER) throw new EtcdError(reply.refused as string, 'uncertain');
      return reply;
    };
    return this.cluster.until(`an answer to ${request.rpc}`, send, via);
  }

  /** Something else may have been written. */
  forgetProgress(): void {
    this.current.clear();
  }

  /** A linearizable read returns once its member has applied all that was acknowledged before. */
  private async catchUp(members: Member[]): Promise<void> {
    const behind = members.filter((it) => !this.current.has(it));
    await Promise.all(
      behind.map((it) => this.cluster.until('a read', () => it.client.read(ABSENT_KEY), it)),
    );
    for (const member of behind) this.current.add(member);
  }
}
