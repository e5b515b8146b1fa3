// The real kube-scheduler, on a control plane of its own where no DaemonSet takes room and no kubelet runs.
import { onTestFinished } from 'vitest';
import type { Misfit } from '@/lib/scheduling/fit';
import { AdminClient, type Json, type Stored } from '@/testing/admin-client';
import { startBareCluster } from '@/testing/bare-cluster';

/** A pod whose victims have gone is not always woken, and would wait five minutes for its next attempt. */
const RETRY_SOON = '--pod-max-in-unschedulable-pods-duration=10s';

/** Create what the scheduler has to know first, and only then call `startControllers`. */
export async function startReferee() {
  const plane = await startBareCluster();
  onTestFinished(plane.stop);
  return {
    api: new AdminClient(plane.kubeconfigPath),
    startControllers: () => plane.startControllers([RETRY_SOON]),
  };
}

/** This also drops the not-ready taint that admission gives a new node. */
export async function createNode(api: AdminClient, node: Stored): Promise<Stored> {
  await api.create(node);
  return api.patch('v1', 'Node', node.metadata.name, { spec: { taints: node.spec?.taints ?? null } });
}

export const scheduledCondition = (pod: Stored) =>
  pod.status.conditions?.find(({ type }: Json) => type === 'PodScheduled');

const WORDS: Record<Exclude<Misfit['kind'], 'resource'>, string> = {
  cordon: 'node(s) were unschedulable',
  taint: 'node(s) had untolerated taint',
  selector: "node(s) didn't match Pod's node affinity/selector",
  affinity: "node(s) didn't match Pod's node affinity/selector",
  port: "node(s) didn't have free ports",
  pods: 'Too many pods',
  'claim-in-use': 'ReadWriteOncePod access mode',
  'volume-limit': 'node(s) exceed max volume count',
  claim: 'persistentvolume',
  'volume-affinity': "node(s) didn't match PersistentVolume's node affinity",
  'no-volume': "node(s) didn't find available persistent volumes to bind",
  'volume-zone': 'node(s) had no available volume zone',
  'spread-key': "node(s) didn't match pod topology spread constraints (missing required label)",
  spread: "node(s) didn't match pod topology spread constraints",
  'pod-affinity': "node(s) didn't match pod affinity rules",
  'pod-anti-affinity': "node(s) didn't match pod anti-affinity rules",
  repelled: "node(s) didn't satisfy existing pods anti-affinity rules",
};

function wordsFor(misfit: Misfit): string {
  if (misfit.kind === 'resource') return `Insufficient ${misfit.name}`;
  const lacksRoom = misfit.kind === 'no-volume' && misfit.cause === 'capacity';
  return lacksRoom ? 'node(s) did not have enough free storage' : WORDS[misfit.kind];
}

/** The scheduler reports only the first filter that a node fails, but all resources that it lacks, and both kinds of claim. */
export function inSchedulerWords([first, ...others]: Misfit[]): string[] {
  if (!first) return [];
  const together = others.filter(({ kind }) =>
    first.kind === 'volume-affinity'
      ? kind === 'no-volume'
      : ['pods', 'resource'].includes(first.kind) && kind === 'resource',
  );
  return [first, ...(first.kind === 'volume-affinity' ? together.slice(0, 1) : together)].map(wordsFor);
}

/** From "0/9 nodes are available: 2 Insufficient cpu, 7 node(s) had untolerated taint {…}. preemption: …". */
export function nodesByReason(message: string): Record<string, number> {
  const counts: Record<string, number> = {};
  const [, list = ''] = /available: (.*?)\.( |$)/.exec(message) ?? [];
  for (const [, nodes, text = ''] of list.matchAll(/(?:^|, )(\d+) (.*?)(?=, \d|$)/g)) {
    const words = Object.values(WORDS).find((each) => each !== WORDS.claim && text.includes(each)) ?? text;
    counts[words] = (counts[words] ?? 0) + Number(nodes);
  }
  return counts;
}
