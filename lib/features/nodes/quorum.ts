import { MACHINE } from '@/lib/capi/api';
import { hostsEtcd, isHosted } from '@/lib/capi/control-plane/contract';
import type { Machine } from '@/lib/capi/machine';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { blocker, type Finding } from '@/lib/plan/finding';
import { subjectFor } from '@/lib/plan/subject';

type ClusterMachines = Pick<ClusterSnapshot, 'ref' | 'objects' | 'machines'>;

const isHealthy = ({ ready, etcdHealthy }: Machine): boolean => ready && etcdHealthy !== false;

function hasExternalEtcd({ ref, objects }: ClusterMachines): boolean {
  const group = groupsIn(ref, objects).find(({ role }) => role === 'control-plane');
  return !!group && !isHosted(group) && !hostsEtcd(group);
}

/**
 * Refuses to let the Machines with these names go when that would cost etcd its quorum, or the cluster its last
 * control plane machine. Members leave one at a time, so the healthy ones that stay must be a majority of what
 * is left after the first.
 */
export function quorumBlockers(snapshot: ClusterMachines, names: string[]): Finding[] {
  const members = snapshot.machines.filter(({ group }) => group?.role === 'control-plane');
  const going = members.filter(({ name, deletedAt }) => names.includes(name) && !deletedAt);
  if (going.length === 0) return [];
  const staying = members.filter((member) => !going.includes(member) && !member.deletedAt);
  const external = hasExternalEtcd(snapshot);
  const subjects = going.map((machine) => subjectFor(MACHINE.kind, machine));
  if (staying.length === 0)
    return [
      blocker('quorum/no-machine-left', subjects, { externalEtcd: external, machines: members.length }),
    ];

  // A machine that never joined serves nothing, and deleting it is how a stuck control plane gets going again.
  const joined = going.filter(({ nodeName }) => nodeName);
  if (joined.length === 0) return [];

  const size = members.length - (going.length - joined.length);
  const needed = external ? 1 : Math.floor((size - 1) / 2) + 1;
  const healthy = staying.filter(isHealthy).length;
  if (healthy >= needed) return [];
  const unhealthy = members
    .filter((member) => !going.includes(member) && (member.deletedAt || !isHealthy(member)))
    .map(({ name }) => name);
  return [
    external
      ? blocker('quorum/no-healthy-machine', subjects, { unhealthy })
      : blocker('quorum/no-etcd-majority', subjects, { healthy, needed, unhealthy }),
  ];
}
