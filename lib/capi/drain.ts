/** What Cluster API's drain does with a pod, by the filters in its `internal/controllers/machine/drain`. */
import { listAt, numberAt, stringAt, valueAt } from '@/lib/base/path';
import { findCondition } from '@/lib/kube/conditions';
import { whyItStays } from '@/lib/kube/drain-filters';
import type { Node } from '@/lib/kube/node';
import type { GroupKind, KubeObject, StringMap } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import { selectorMatches } from '@/lib/kube/selector';
import { CORE_GROUP } from './api';

export const MACHINE_DRAIN_RULE: GroupKind = { group: CORE_GROUP, kind: 'MachineDrainRule' };
export const DRAIN_LABEL = `${CORE_GROUP}/drain`;

/** A skipped pod runs until its machine is destroyed. `WaitCompleted` waits until the Pod object is gone. */
export type DrainBehavior = 'Drain' | 'Skip' | 'WaitCompleted';

export interface DrainRule {
  name: string;
  namespace: string;
  behavior: DrainBehavior;
  order: number;
  machines: { selector: unknown; clusterSelector: unknown }[];
  pods: { selector: unknown; namespaceSelector: unknown }[];
}

export function toDrainRule(object: KubeObject): DrainRule {
  const behavior = stringAt(object, ['spec', 'drain', 'behavior']);
  // Unlike elsewhere in Kubernetes, a missing selector or list matches everything.
  const selectorAt = (entry: unknown, field: string): unknown => valueAt(entry, [field]) ?? {};
  const entriesAt = (field: string): unknown[] => {
    const entries = listAt(object, ['spec', field]);
    return entries.length > 0 ? entries : [{}];
  };
  return {
    name: object.metadata.name,
    namespace: object.metadata.namespace ?? '',
    behavior: behavior === 'Skip' || behavior === 'WaitCompleted' ? behavior : 'Drain',
    order: (behavior === 'Drain' && numberAt(object, ['spec', 'drain', 'order'])) || 0,
    machines: entriesAt('machines').map((entry) => ({
      selector: selectorAt(entry, 'selector'),
      clusterSelector: selectorAt(entry, 'clusterSelector'),
    })),
    pods: entriesAt('pods').map((entry) => ({
      selector: selectorAt(entry, 'selector'),
      namespaceSelector: selectorAt(entry, 'namespaceSelector'),
    })),
  };
}

/** All that decides how the Machines of one cluster are drained. */
export interface DrainPolicy {
  /** Those of the Cluster's namespace, in any order. */
  rules: DrainRule[];
  clusterLabels: StringMap;
  namespaceLabels(namespace: string): StringMap;
  hasDaemonSet(name: string, namespace: string): boolean;
}

/** The policy of a cluster without rules, in which every DaemonSet's pod still has its DaemonSet. */
export const DEFAULT_DRAIN_POLICY: DrainPolicy = {
  rules: [],
  clusterLabels: {},
  namespaceLabels: () => ({}),
  hasDaemonSet: () => true,
};

export type DrainReason =
  | { kind: 'default' | 'daemon-set' | 'mirror' | 'deleted-on-unreachable-node' | 'label' }
  | { kind: 'rule'; rule: string };

export interface DrainDecision {
  behavior: DrainBehavior;
  /** The pods of the lowest order must be gone before the next are evicted. Only `Drain` has another than 0. */
  order: number;
  reason: DrainReason;
}

export interface DrainedMachine {
  /** The Machine's own labels, not its node's. */
  labels: StringMap;
  node?: Pick<Node, 'conditions'>;
}

/** Nobody is left to stop its pods, so the drain gives them one second and then stops waiting for them. */
export function isUnreachable(node: DrainedMachine['node']): boolean {
  return findCondition(node?.conditions ?? [], 'Ready')?.status === 'Unknown';
}

function behaviorByLabel({ labels }: Pod): DrainBehavior | undefined {
  const value = labels[DRAIN_LABEL]?.toLowerCase();
  if (value === 'skip') return 'Skip';
  return value?.replace('-', '') === 'waitcompleted' ? 'WaitCompleted' : undefined;
}

function reasonToIgnore(pod: Pod, { node }: DrainedMachine, policy: DrainPolicy): DrainReason | undefined {
  if (pod.deleting && isUnreachable(node)) return { kind: 'deleted-on-unreachable-node' };
  const kind = whyItStays(pod);
  const isOrphan = kind === 'daemon-set' && !policy.hasDaemonSet(pod.owner?.name ?? '', pod.namespace);
  return kind && !isOrphan ? { kind } : undefined;
}

/** Decides for any pod on this Machine. The first filter that has an opinion wins, and among rules the first by name. */
export function drainDecider(machine: DrainedMachine, policy: DrainPolicy): (pod: Pod) => DrainDecision {
  const rules = policy.rules
    .filter(({ machines }) =>
      machines.some(
        ({ selector, clusterSelector }) =>
          selectorMatches(selector, machine.labels) && selectorMatches(clusterSelector, policy.clusterLabels),
      ),
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return (pod) => {
    const ignored = reasonToIgnore(pod, machine, policy);
    if (ignored) return { behavior: 'Skip', order: 0, reason: ignored };
    const labelled = behaviorByLabel(pod);
    if (labelled) return { behavior: labelled, order: 0, reason: { kind: 'label' } };
    const rule = rules.find(({ pods }) =>
      pods.some(
        ({ selector, namespaceSelector }) =>
          selectorMatches(selector, pod.labels) &&
          selectorMatches(namespaceSelector, policy.namespaceLabels(pod.namespace)),
      ),
    );
    return rule
      ? { behavior: rule.behavior, order: rule.order, reason: { kind: 'rule', rule: rule.name } }
      : { behavior: 'Drain', order: 0, reason: { kind: 'default' } };
  };
}
