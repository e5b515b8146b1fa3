// What a drain does with each pod, after internal/controllers/machine/drain/filters.go of Cluster API.
import type { Machine } from '@/sandbox/api/types';
import type { Scope } from '@/sandbox/capi/reconciler';
import { hasFinished, MIRROR_POD, type Pod } from '@/sandbox/kube/core';
import { controllerOf, hasAnnotation, type KubeObject, labelOf } from '@/sandbox/kube/object';
import { matches, type Selector } from '@/sandbox/kube/selector';
import type { Store } from '@/sandbox/kube/store';

export interface DrainSetting {
  behavior: 'Drain' | 'Skip' | 'WaitCompleted';
  order?: number;
}

interface MachineDrainRule extends KubeObject {
  spec: {
    drain: DrainSetting;
    machines?: { selector?: Selector; clusterSelector?: Selector }[];
    pods?: { selector?: Selector; namespaceSelector?: Selector }[];
  };
}

const anyOrAll = <T>(entries: T[] | undefined, test: (entry: T) => boolean): boolean =>
  !entries?.length || entries.some(test);

function firstRule(
  pod: Pod,
  machine: Machine,
  { store, cluster, workload }: Scope,
): MachineDrainRule | undefined {
  const namespace = workload.get('Namespace', undefined, pod.metadata.namespace);
  return store
    .list<MachineDrainRule>('MachineDrainRule', machine.metadata.namespace)
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
    .find(
      ({ spec }) =>
        anyOrAll(
          spec.machines,
          ({ selector, clusterSelector }) =>
            matches(selector, machine.metadata.labels) && matches(clusterSelector, cluster.metadata.labels),
        ) &&
        anyOrAll(
          spec.pods,
          ({ selector, namespaceSelector }) =>
            matches(selector, pod.metadata.labels) && matches(namespaceSelector, namespace?.metadata.labels),
        ),
    );
}

/** What the pod itself decides, which no rule can change. */
export function ownSettingOf(pod: Pod, workload: Store): DrainSetting | undefined {
  const owner = controllerOf(pod);
  const isDaemon =
    owner?.kind === 'DaemonSet' &&
    !hasFinished(pod) &&
    workload.get('DaemonSet', pod.metadata.namespace, owner.name);
  const label = labelOf(pod, 'cluster.x-k8s.io/drain')?.toLowerCase();
  if (isDaemon || hasAnnotation(pod, MIRROR_POD) || label === 'skip') return { behavior: 'Skip' };
  return label?.replace('-', '') === 'waitcompleted' ? { behavior: 'WaitCompleted' } : undefined;
}

export const drainSettingOf = (pod: Pod, machine: Machine, scope: Scope): DrainSetting | undefined =>
  ownSettingOf(pod, scope.workload) ?? firstRule(pod, machine, scope)?.spec.drain;
