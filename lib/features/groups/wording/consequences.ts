/** The form shows some of these while the operator types, so they are exported one by one too. */
import { clamp } from 'es-toolkit';
import { count, nameList } from '@/lib/base/text';
import type {
  ConsequenceFindings,
  CountOutsideRange,
  MetadataKeys,
  TaintOutcome,
  ZeroUnhealthyLimit,
} from '@/lib/features/groups/kinds';
import { formatTaint } from '@/lib/kube/taints';
import type { Wording } from '@/lib/plan/kinds';
import { names } from './names';

export const NO_AUTOSCALER =
  'No Cluster Autoscaler seems to run for this cluster: it has no current cluster-autoscaler-status ConfigMap. Until one does, the count stays as it is.';

export function describeOutsideRange({ replicas, min, max, topology }: CountOutsideRange): string {
  const fact = `The current count, ${replicas}, lies outside the range ${min}–${max}.`;
  if (topology) return `${fact} Cluster API will move it to ${clamp(replicas, min, max)}.`;
  return replicas < min
    ? `${fact} It stays until pods need room, unless the autoscaler runs with --enforce-node-group-min-size.`
    : `${fact} It stays until the autoscaler finds nodes unneeded, and such a low maximum can keep it from scaling down.`;
}

export function describeQuorum(members: number): string {
  const tolerated = Math.floor((members - 1) / 2);
  const survives = `The etcd quorum survives ${tolerated > 0 ? count(tolerated, 'failure') : 'no failure'}.`;
  if (members > 5)
    return `${survives} Five nodes are the most that make sense, and more than three slow etcd.`;
  if (members > 3) return `${survives} More than three nodes slow etcd; five are the most that make sense.`;
  return `${survives} Use one node for tests and three for production.`;
}

export function describeZeroLimit({ maxUnhealthy, machines }: ZeroUnhealthyLimit): string {
  return `${maxUnhealthy} of ${count(machines, 'machine')} rounds down to zero, so the health check never repairs one.`;
}

const TAINT_OUTCOMES: Record<TaintOutcome, (nodes: string) => string> = {
  added: (nodes) => `is put on ${nodes} in place.`,
  'now-kept': (nodes) => `is now kept on every node: any of ${nodes} that lacks it gets it in place.`,
  'no-longer-kept': (nodes) => `stays on ${nodes}, but is no longer put back when someone removes it.`,
  'new-nodes-only': (nodes) => `goes only on new nodes, and does not reach ${nodes} at all.`,
  removed: (nodes) => `is removed from ${nodes} in place.`,
  'left-on-nodes': (nodes) => `stays on any of ${nodes} that carries it. New nodes will not get it.`,
};

const BREAKS_MANAGEMENT = 'its control plane can break it, along with the controllers that would repair it.';

const todaysNodes = (nodes: number): string => `today's ${count(nodes, 'node')}`;
const metadataKeys = ({ map, keys }: MetadataKeys): string => `Node ${map} ${nameList(keys)}`;

export const CONSEQUENCE_WORDING: Wording<{ findings: ConsequenceFindings }>['findings'] = {
  'scale-to-zero': (_, group) =>
    `${names(group)} will have no nodes. Pods that can run nowhere else will stay Pending.`,
  'count-kept': ({ replicas }, group) =>
    `${names(group)} keeps the count that it has now, which is ${count(replicas, 'machine')}. The autoscaler no longer changes it.`,
  'outside-range': describeOutsideRange,
  'no-autoscaler/range': () => NO_AUTOSCALER,
  'quorum/members': ({ members }) => describeQuorum(members),
  'shrink-management/certain': () => `This is the management cluster, and shrinking ${BREAKS_MANAGEMENT}`,
  'shrink-management/possible': () => `If this is the management cluster, shrinking ${BREAKS_MANAGEMENT}`,
  'hosted-control-plane': () =>
    'This control plane has no machines. Its provider makes the change, and the API server may be out of reach for a moment.',
  'shrink-control-plane': ({ etcdMembers }) =>
    `Shrinking the control plane lowers its fault tolerance.${etcdMembers === undefined ? '' : ` ${describeQuorum(etcdMembers)}`}`,
  'roles-in-place': () => 'Roles change on the nodes in place.',
  'in-place/metadata': (changed) => `${metadataKeys(changed)}: Cluster API changes the nodes in place.`,
  'at-join': (changed) =>
    `${metadataKeys(changed)}: set through the bootstrap template, which takes a rollout. Keys under node.cluster.x-k8s.io/ change in place.`,
  'taints-at-join': ({ nodes }) => `Taints at join time reach ${todaysNodes(nodes)} by replacement.`,
  'taint/group': ({ taint, outcome, nodes }) =>
    `${formatTaint(taint)} ${TAINT_OUTCOMES[outcome](todaysNodes(nodes))}`,
  'taint/old-value-stays': ({ taint, earlier, nodes }) =>
    `${formatTaint(taint)} goes only on new nodes. Any of ${todaysNodes(nodes)} that carries ${formatTaint(earlier)} keeps that until it is replaced, so pods must tolerate both. Choose Always to change it in place.`,
  'no-execute/group': ({ taint }) =>
    `Pods that do not tolerate ${formatTaint(taint)} are deleted at once, DaemonSet pods too, whatever their disruption budgets say.`,
  'shared-check/changed': ({ check }, others) =>
    `The health check ${check} is shared, so this also applies to ${names(others)}.`,
  'shared-check/left': ({ check, group }, others) =>
    `The health check ${check} is shared. It stays for ${names(others)}, and stops watching ${group}.`,
  'rounds-to-zero': describeZeroLimit,
  'may-repair': (_, machines) => `These are not Ready now, and may be replaced at once: ${names(machines)}.`,
  'no-repair': (_, group) => `Failed machines of ${names(group)} will no longer be replaced.`,
  'no-repair/no-conditions': ({ check, watchesStartup }) =>
    `The health check ${check} has no node conditions, so it never replaces a node for being NotReady or unreachable. It still replaces a machine whose Node ${watchesStartup ? 'never joins or ' : ''}is deleted.`,
  'hosts/no-selector': (_, group) =>
    `${names(group)} has no host selector, so its machines may claim any free host, also one that is meant for the control plane or for another group. Give a host role or a host selector.`,
  'hosts/too-few': ({ needed, free }, group) =>
    `${names(group)} needs ${count(needed, 'free host')}, and ${free > 0 ? `only ${free}` : 'none'} ${free > 1 ? 'match' : 'matches'} its selector. ${count(needed - free, 'machine')} will wait until more hosts are free.`,
  'hosts/none-for-surge': (_, group) =>
    `The rollout of ${names(group)} will stall: it makes a new machine before it removes an old one, and no matching host is free. Add a host, or let one machine be unavailable.`,
  'hosts/unknown': (_, group) =>
    `No Shturval host could be listed, so it is not known whether ${names(group)} finds free hosts.`,
};
