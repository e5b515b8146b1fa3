import { KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import type { Machine } from '@/lib/capi/machine';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { traitsOf } from '@/lib/changes/group/edit';
import type { Finding } from '@/lib/changes/plan';
import { count, nameList } from '@/lib/text';

type Surroundings = Pick<ClusterSnapshot, 'ref' | 'objects' | 'machines'>;

const isHealthy = ({ ready, etcdHealthy }: Machine): boolean => ready && etcdHealthy !== false;

/** Only kubeadm says where its etcd is. Any other control plane is taken to keep it on its machines. */
function hasExternalEtcd({ ref, objects }: Surroundings): boolean {
  const group = groupsIn(ref, objects).find(({ role }) => role === 'control-plane');
  return group?.kind === KUBEADM_CONTROL_PLANE.kind && !traitsOf(group).hostsEtcd;
}

/**
 * Refuses to let the Machines with these names go when that would cost etcd its quorum, or the cluster its last
 * control plane machine. Members leave one at a time, so the healthy ones that stay must be a majority of what
 * is left after the first.
 */
export function quorumBlockers(snapshot: Surroundings, names: string[]): Finding[] {
  const members = snapshot.machines.filter(({ group }) => group?.role === 'control-plane');
  const going = members.filter(({ name, deletedAt }) => names.includes(name) && !deletedAt);
  if (going.length === 0) return [];
  const staying = members.filter((member) => !going.includes(member) && !member.deletedAt);
  const external = hasExternalEtcd(snapshot);
  const without = `Without ${nameList(going.map(({ name }) => name))}`;
  const refuse = (message: string): Finding[] => [{ kind: 'quorum', message }];

  if (staying.length === 0) {
    const member = external ? 'control plane machine' : 'etcd member';
    const loss = members.length === 1 ? `its only ${member}` : `every ${member}`;
    return refuse(`${without} the cluster would lose ${loss}. Add control plane nodes first.`);
  }
  // A machine that never joined serves nothing, and deleting it is how a stuck control plane gets going again.
  const joined = going.filter(({ nodeName }) => nodeName);
  if (joined.length === 0) return [];

  const size = members.length - (going.length - joined.length);
  const needed = external ? 1 : Math.floor((size - 1) / 2) + 1;
  const healthy = staying.filter(isHealthy).length;
  if (healthy >= needed) return [];
  const weak = members.filter(
    (member) => !going.includes(member) && (member.deletedAt || !isHealthy(member)),
  );
  const cure =
    weak.length > 0
      ? `Wait until ${nameList(weak.map(({ name }) => name))} ${weak.length > 1 ? 'are' : 'is'} healthy or replaced.`
      : 'Take fewer at a time.';
  return refuse(
    external
      ? `${without} no healthy control plane machine would be left. ${cure}`
      : `${without} etcd would lose its quorum: it would have ${count(healthy, 'healthy member')} and needs ${needed}. ${cure}`,
  );
}
