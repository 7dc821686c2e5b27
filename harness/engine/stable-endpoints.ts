import { urlOf } from '../etcd/client/endpoint.ts';
import type { Cluster } from './cluster.ts';
import type { Member } from './member.ts';

/**
 * A URL for each initial member, which passes to a successor once that member has left. A running
 * client cannot be told of new members, and some, such as kube-apiserver, never ask.
 */
export async function openStableEndpoints(cluster: Cluster): Promise<string[]> {
  const holders: (Member | undefined)[] = [];
  const voters = (): Member[] =>
    cluster.members.filter((it) => !it.learner && it.ending !== 'removed');

  const targetOf = (index: number): Member | undefined => {
    const holder = holders[index];
    if (holder && voters().includes(holder)) return holder;
    holders[index] = voters().find((it) => !holders.includes(it));
    // While the cluster is smaller than it was, another voter stands in.
    return holders[index] ?? cluster.majority.find((it) => voters().includes(it));
  };

  const urls = [];
  for (let index = 0; index < Math.max(1, voters().length); index++) {
    holders.push(voters()[index]);
    const address = await cluster.clientHost.forward(() => {
      const member = targetOf(index);
      return member?.isServing ? member.addresses.client.dial : undefined;
    });
    urls.push(urlOf(address, cluster.settings.tls));
  }
  return urls;
}
