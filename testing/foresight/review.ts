/** Runs foresight on a scenario, in the steps that a review takes. */
import { groupBy } from '@/lib/base/collections';
import { runAtOnce } from '@/lib/base/steps';
import { DEFAULT_DRAIN_POLICY, toDrainRule } from '@/lib/capi/drain';
import { toMachine } from '@/lib/capi/machine';
import { foresee, needsWorkloadView } from '@/lib/foresight/foresee';
import { machineEffects, type GroupEffect } from '@/lib/foresight/machines/machines';
import type { Foresight } from '@/lib/foresight/prediction';
import { transitionOf } from '@/lib/foresight/transition';
import {
  toDaemonSet,
  toStatefulSet,
  type UnknownWorkloads,
  type WorkloadView,
} from '@/lib/foresight/workload-view';
import { viewAfter } from '@/lib/foresight/workloads-after';
import { toBudget } from '@/lib/kube/budgets';
import { toClaim } from '@/lib/kube/claim';
import { toNode } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { toPod } from '@/lib/kube/pod';
import { toCsiNode, toStorageClass } from '@/lib/kube/storage';
import { toVolume } from '@/lib/kube/volume';
import { CLUSTER_REF } from './groups';
import { drainRuleObject, objectsOf, type Scenario } from './scenario';

export const NOW = Date.parse('2026-06-01T00:00:00Z');

export function viewOf(
  scenario: Omit<Scenario, 'change'>,
  objects: KubeObject[],
): WorkloadView | UnknownWorkloads {
  const { unreadable, gaps = {}, autoscalerRuns = false, drainRules = [] } = scenario;
  if (unreadable) return { gap: unreadable };
  const ofKind = (kind: string): KubeObject[] => objects.filter((object) => object.kind === kind);
  const pods = ofKind('Pod').map(toPod);
  const [byNode, byNamespace] = [
    groupBy(pods, ({ node = '' }) => node),
    groupBy(pods, ({ namespace }) => namespace),
  ];
  return {
    nodes: ofKind('Node').map(toNode),
    podsOn: (node) => byNode.get(node) ?? [],
    podsIn: (namespace) => byNamespace.get(namespace) ?? [],
    parentOf: ({ owner }) => owner,
    budgets: ofKind('PodDisruptionBudget').map(toBudget),
    daemonSets: ofKind('DaemonSet').map(toDaemonSet),
    statefulSets: ofKind('StatefulSet').map(toStatefulSet),
    drainPolicy: { ...DEFAULT_DRAIN_POLICY, rules: drainRules.map(drainRuleObject).map(toDrainRule) },
    storage: gaps.volumes
      ? {}
      : {
          claims: ofKind('PersistentVolumeClaim').map(toClaim),
          volumes: ofKind('PersistentVolume').map(toVolume),
          classes: ofKind('StorageClass').map(toStorageClass),
          csiNodes: ofKind('CSINode').map(toCsiNode),
          csiDrivers: [],
          capacities: [],
        },
    namespaces: [...byNamespace.keys()].map((name) => ({
      name,
      labels: { 'kubernetes.io/metadata.name': name },
    })),
    autoscalerRuns: autoscalerRuns ?? undefined,
    gaps,
  };
}

export function reviewOf(scenario: Scenario): {
  foresight: Foresight;
  effects: GroupEffect[];
  readsPods: boolean;
} {
  const { management, machines, workload, writes, impact } = objectsOf(scenario);
  const snapshot = {
    ref: CLUSTER_REF,
    objects: management,
    machines: machines.map(toMachine),
    schemas: {},
    unreadable: {},
  };
  const view = viewOf(scenario, workload);
  const workloads = 'gap' in view ? undefined : view;
  const effects = machineEffects(snapshot, writes, NOW, { workloads });
  const transition = transitionOf({ cluster: CLUSTER_REF, writes, impact, snapshot, effects }, NOW);
  const readsPods = needsWorkloadView(transition);
  return {
    foresight: runAtOnce(
      foresee(transition, readsPods ? viewAfter(view, writes, CLUSTER_REF.namespace) : undefined),
    ),
    effects,
    readsPods,
  };
}
