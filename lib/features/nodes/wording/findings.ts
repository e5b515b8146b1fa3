import { count, nameList, plural } from '@/lib/base/text';
import type { EvictionRisk } from '@/lib/kube/drain-filters';
import type { Wording } from '@/lib/plan/kinds';
import type { Subject } from '@/lib/plan/subject';
import type { NodeKinds, NodeOwner, ScalingPause, ShrinkObstacle } from '@/lib/features/nodes/kinds';
import { EVICTION_COSTS, maintenanceNote, metadataLabel, names, podList } from './phrases';

const PAUSES: Record<ScalingPause, string> = {
  cluster: 'The cluster is frozen',
  group: 'The group is paused',
};

function skipped(nodes: Subject[], why: string): string {
  return `${names(nodes)} is skipped: ${why}.`;
}

function leftOnNode(pods: string[], risk: EvictionRisk): string {
  return `${podList(pods)} would ${EVICTION_COSTS[risk]}. ${plural(pods.length, 'It is', 'They are')} left on the node until you agree.`;
}

function describeShrinkObstacle(obstacle: ShrinkObstacle): string {
  switch (obstacle.cause) {
    case 'even-etcd-members':
      return `That would leave ${obstacle.members} members, and etcd needs an odd number. Use Replace instead.`;
    case 'own-delete-policy':
      return `A ${obstacle.kind} chooses by its own rules which machine goes.`;
    case 'autoscaled':
      return 'The autoscaler owns its count, and could raise it again. Switch the group to Manual first.';
    case 'paused':
      return `${PAUSES[obstacle.pause]}, and its machines may have changed by the time it resumes. Resume it first.`;
    case 'topology-paused':
      return 'The topology is paused, so a lower count would wait. Resume it first.';
    case 'in-rollout':
      return 'It is in a rollout, where a lower count may shrink the old MachineSet first. Wait until the rollout ends.';
    case 'scaling':
      return `It has ${count(obstacle.machines, 'machine')} and asks for ${obstacle.desired ?? 'no particular number'}. Wait until it has finished scaling.`;
    case 'not-reconciled':
      return 'Cluster API has not caught up with its last change. Try again once it has.';
    case 'others-marked':
      return `${nameList(obstacle.machines)} could go instead, being marked with cluster.x-k8s.io/delete-machine. Remove that annotation, or select ${plural(obstacle.machines.length, 'it', 'them')} too.`;
  }
}

function quorumCure(unhealthy: string[]): string {
  if (unhealthy.length === 0) return 'Take fewer at a time.';
  return `Wait until ${nameList(unhealthy)} ${plural(unhealthy.length, 'is', 'are')} healthy or replaced.`;
}

function describeNodeOwner(owner: NodeOwner): string {
  switch (owner.type) {
    case 'machine':
      return `it belongs to the Machine ${owner.name}`;
    case 'machine-pool':
      return 'it belongs to a MachinePool';
    case 'managed-service':
      return 'a managed service may have created it';
    case 'joining-machine':
      return 'it may still be joining';
  }
}

export const NODE_FINDINGS: Wording<NodeKinds>['findings'] = {
  'skipped/no-node': (_, nodes) => skipped(nodes, 'there is no such node'),
  'skipped/no-machine': (_, nodes) => skipped(nodes, 'it has no Machine'),
  'skipped/machine-deleting': (_, nodes) => skipped(nodes, 'it is being deleted already'),
  'skipped/cordoned': (_, nodes) => skipped(nodes, 'it is cordoned already'),
  'skipped/not-cordoned': (_, nodes) => skipped(nodes, 'it is not cordoned'),
  'skipped/in-maintenance': (note, nodes) =>
    skipped(nodes, `it is in maintenance already ${maintenanceNote(note)}`),
  'skipped/not-in-maintenance': (_, nodes) => skipped(nodes, 'it is not in maintenance'),

  'pods-stay/cordon': () => 'Pods that run there now stay.',
  'in-maintenance': (note, nodes) =>
    `${names(nodes)} is in maintenance ${maintenanceNote(note)}. Use End maintenance.`,
  'stops-drain': (_, nodes) => `This stops the drain of ${names(nodes)}.`,

  localData: ({ pods }) => leftOnNode(pods, 'localData'),
  unmanaged: ({ pods }) => leftOnNode(pods, 'unmanaged'),
  'pods-stay/drain': ({ pods }) => `The drain skips ${count(pods.length, 'DaemonSet or mirror pod')}.`,
  'already-draining': ({ by }, nodes) =>
    `${by} is draining ${names(nodes)} already. Wait for that drain, or cancel it.`,
  'not-ready/drain': (_, nodes) =>
    `${names(nodes)} is NotReady. Until its kubelet confirms that its pods have stopped, the drain will wait.`,
  'pods-unknown/drain': ({ message }) =>
    `A drain has to see the pods of every namespace, and that access is missing. ${message}`,
  'one-at-a-time': (_, nodes) =>
    `All ${count(nodes.length, 'node')} are cordoned now, then drained one at a time.`,
  'cancel/stops-evictions': () =>
    'No more pods are evicted. Those already evicted do not come back, and nothing is uncordoned.',
  'cancel/no-drain': () => 'No drain is under way.',

  'machine-unknown': (_, nodes) =>
    `The Machine of ${names(nodes)} cannot be reached from here, so a health check may still replace it. Open the node under its Cluster instead.`,
  'deleting/maintenance': (_, nodes) => `${names(nodes)} is being deleted, and that cannot be held off.`,
  'repair-pending': (_, nodes) =>
    `A health check has found ${names(nodes)} unhealthy already, so its repair may still go ahead.`,
  'held-off': () =>
    'Until maintenance ends, no health check and no autoscaler takes the machine away. A rollout or a lower count still can.',
  'not-ready/end-maintenance': (_, nodes) =>
    `${names(nodes)} is not Ready, so a health check may replace its machine at once.`,

  'not-possible/pool-machine': ({ pool }, nodes) =>
    `${names(nodes)} belongs to the MachinePool ${pool}, whose provider chooses its machines.`,
  'not-possible/machine-without-group': (_, nodes) =>
    `The Machine of ${names(nodes)} belongs to no group. Delete it under Custom Resources.`,
  'paused/replace-machine': ({ pause }, groups) =>
    `${PAUSES[pause]}, so ${names(groups)} gets no new machine for now.`,
  'whole-group': (_, groups) =>
    `The old machines go first, so ${names(groups)} will have no node until a new one has joined.`,
  'not-guaranteed': ({ group, obstacle }, nodes) =>
    `${group} cannot shrink by just ${names(nodes)}. ${describeShrinkObstacle(obstacle)}`,
  'host-released': () => 'The Shturval host is released, and is then free for any group.',

  'quorum/no-machine-left': ({ externalEtcd, machines }, going) => {
    const member = externalEtcd ? 'control plane machine' : 'etcd member';
    return `Without ${names(going)} the cluster would lose ${plural(machines, 'its only', 'every')} ${member}. Add control plane nodes first.`;
  },
  'quorum/no-healthy-machine': ({ unhealthy }, going) =>
    `Without ${names(going)} no healthy control plane machine would be left. ${quorumCure(unhealthy)}`,
  'quorum/no-etcd-majority': ({ healthy, needed, unhealthy }, going) =>
    `Without ${names(going)} etcd would lose its quorum: it would have ${count(healthy, 'healthy member')} and needs ${needed}. ${quorumCure(unhealthy)}`,

  'not-unidentified/pools-unknown': ({ message }) =>
    `A MachinePool may account for any node, and they cannot be listed. ${message}`,
  'not-unidentified/has-owner': ({ owner }, nodes) =>
    `${names(nodes)} is not unidentified: ${describeNodeOwner(owner)}.`,
  'not-unidentified/control-plane': (_, nodes) =>
    `${names(nodes)} is a live control plane node, and etcd may need it for its quorum. Shut it down first.`,
  'registers-again': () =>
    'Only the Node object is deleted, and its pods with it. The machine is not stopped, and a live kubelet will register again.',

  'gone/edited-node': (_, nodes) => `There is no node ${names(nodes)} any more.`,
  'put-back': ({ field, id }) =>
    `${metadataLabel(field, id)} comes from the node's group, which will put it back. Change it in Group Configuration.`,
  'one-node': () => 'This is for one node, and is lost when the node is re-created.',
};
