/** A small cluster and a change to it, as the objects and the writes that foresight is given. */
import { dequal as equal } from 'dequal';
import { toMerged } from 'es-toolkit';
import type { Fields } from '@/lib/base/path';
import type { DrainBehavior } from '@/lib/capi/drain';
import type { DataGap, WorkloadView } from '@/lib/foresight/workload-view';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { withMergePatch } from '@/lib/kube/patch';
import type { Disruption, NodeImpact, Reboot } from '@/lib/plan/node-impact';
import type { Write } from '@/lib/plan/write';
import {
  CLUSTER_REF,
  clusterObject,
  groupObjects,
  machineObjects,
  machineSetObjects,
  nodeObjects,
  type GroupFacts,
} from './groups';
import { budgetObjects, claimObjects, controllerObjects, podObjects, type WorkloadFacts } from './workloads';

export interface ChangeFacts {
  /** By the group's name, the facts that change. A new name makes a group, and `null` deletes one. */
  groups?: Record<string, Partial<GroupFacts> | null>;
  /** By the node's name, what is merged into its object. */
  nodes?: Record<string, Fields>;
  /** Objects by kind and name: `Machine/web-1`, `Node/web-1` or `Pod/api-0`. */
  deletes?: string[];
  /** By an object's kind and name, a merge patch for it. */
  patches?: Record<string, Fields>;
  unfreezes?: boolean;
  /** MachineDrainRules that it creates. */
  drainRules?: DrainRuleFacts[];
  drains?: (string | Disruption)[];
  reboots?: Reboot[];
  uncounted?: boolean;
}

/** A MachineDrainRule's name, and its `spec`. */
export interface DrainRuleFacts {
  name: string;
  drain: { behavior: DrainBehavior; order?: number };
  machines?: Fields[];
  pods?: Fields[];
}

export interface Scenario {
  /** The group `web` with two machines, unless given. */
  groups?: GroupFacts[];
  workloads?: WorkloadFacts[];
  /** More objects of the workload cluster, such as claims and volumes. */
  objects?: KubeObject[];
  drainRules?: DrainRuleFacts[];
  frozen?: boolean;
  /** `null` is "could not find out". */
  autoscalerRuns?: boolean | null;
  gaps?: WorkloadView['gaps'];
  /** Neither nodes nor pods can be read. */
  unreadable?: DataGap;
  change: ChangeFacts;
}

export interface ScenarioObjects {
  management: KubeObject[];
  machines: KubeObject[];
  workload: KubeObject[];
  writes: Write[];
  impact: NodeImpact;
}

export function drainRuleObject({ name, ...spec }: DrainRuleFacts): KubeObject {
  const metadata = { name, namespace: CLUSTER_REF.namespace };
  return { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'MachineDrainRule', metadata, spec };
}

function groupWrites(groups: GroupFacts[], changes: ChangeFacts['groups'] = {}): Write[] {
  return Object.entries(changes).flatMap(([name, facts]): Write[] => {
    const group = groups.find((each) => each.name === name);
    const old = group ? groupObjects(group) : [];
    if (!facts) return old.map((before) => ({ on: 'management', commits: true, before }));
    return groupObjects({ name, ...group, ...facts }).flatMap((after) => {
      const before = old.find((object) => sameObject(refOf(object), refOf(after)));
      return equal(before, after) ? [] : { on: 'management', commits: true, before, after };
    });
  });
}

export function objectsOf({
  groups = [{ name: 'web' }],
  workloads = [],
  objects = [],
  frozen,
  change,
}: Scenario): ScenarioObjects {
  const { patches = {}, unfreezes, drainRules = [] } = change;
  const { nodes = {}, deletes = [], drains = [], reboots = [], uncounted } = change;
  const machines = groups.flatMap(machineObjects);
  const workload = [
    ...groups.flatMap(nodeObjects),
    ...objects,
    ...[podObjects, budgetObjects, controllerObjects, claimObjects].flatMap((make) =>
      workloads.flatMap(make),
    ),
  ];
  function writeTo(id: string, fields?: Fields): Write {
    const before = [...machines, ...workload].find(({ kind, metadata }) => `${kind}/${metadata.name}` === id);
    if (!before) throw new Error(`The scenario has no ${id}.`);
    const on = machines.includes(before) ? 'management' : 'workload';
    return { on, commits: true, before, after: fields && toMerged(before, fields) };
  }
  return {
    management: [
      clusterObject(groups, frozen),
      ...groups.flatMap(groupObjects),
      ...groups.flatMap(machineSetObjects),
    ],
    machines,
    workload,
    writes: [
      ...groupWrites(groups, change.groups),
      ...Object.entries(nodes).map(([name, fields]) => writeTo(`Node/${name}`, fields)),
      ...deletes.map((id) => writeTo(id)),
      ...Object.entries(patches).map(([id, patch]) => {
        const write = writeTo(id);
        return { ...write, after: withMergePatch(write.before, patch) };
      }),
      ...drainRules.map((rule): Write => ({ on: 'management', commits: true, after: drainRuleObject(rule) })),
      ...(unfreezes
        ? [
            {
              on: 'management',
              commits: true,
              before: clusterObject(groups, true),
              after: clusterObject(groups),
            } as const,
          ]
        : []),
    ],
    impact: {
      disruptions: drains.map((node) => (typeof node === 'string' ? { node, how: 'drain' } : node)),
      reboots,
      uncounted,
    },
  };
}
