/** Requested against allocatable resources, for a node and for a group. */
import { sumBy } from 'es-toolkit';
import { machineSize, modelNode } from '@/lib/capi/machine-size';
import type { Member } from '@/lib/capi/members';
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { oncePer } from '@/lib/base/collections';
import { DEFAULT_MAX_PODS, type Node } from '@/lib/kube/node';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { exact, type Resources } from '@/lib/kube/requests';
import type { Amounts, Load, Measure } from './load';

/** Whole cards and MIG slices, by any vendor's name for them. */
const GPU = /\/gpu$|^nvidia\.com\/mig-|^gpu\.intel\.com\/(i915|xe)$/;

function amounts(of: (measure: Measure) => number): Amounts {
  return {
    cpu: exact(of('cpu')),
    memory: exact(of('memory')),
    pods: exact(of('pods')),
    gpus: exact(of('gpus')),
  };
}

function total(list: Amounts[]): Amounts {
  return amounts((measure) => sumBy(list, (each) => each[measure]));
}

/** It runs for every pod of a cluster, so it adds in place. */
function add(sum: Amounts, resources: Resources): Amounts {
  for (const name in resources) {
    if (name === 'cpu' || name === 'memory' || name === 'pods') sum[name] += resources[name] ?? 0;
    else if (GPU.test(name)) sum.gpus += resources[name] ?? 0;
  }
  return sum;
}

const requestedBy = oncePer((pods: Pod[]): Amounts => {
  const sum = total([]);
  for (const pod of pods) if (!isFinished(pod)) add(sum, pod.demands.requests).pods++;
  return total([sum]);
});

const allocatableOf = oncePer(({ allocatable }: Node): Amounts => add(total([]), allocatable));

/** `pods` is `undefined` unless all of the node's pods are known. */
export function loadOf(node: Node, pods: Pod[] | undefined): Load {
  return { allocatable: allocatableOf(node), requested: pods ? requestedBy(pods) : null };
}

export interface GroupCapacity extends Load {
  name: string;
  kind: string;
  /** What more pods could request, once the autoscaler has added every node that it may. */
  headroom: Amounts | null;
  /** The autoscaler's maximum. */
  maxNodes: number | null;
}

/** Where no node is of the group's template yet, its machines' size stands in. */
function nodeFromTemplate(scope: Scope, members: Member[]): Amounts | undefined {
  const { cpus, memoryBytes, gpus } = machineSize(scope, members);
  if (!cpus || !memoryBytes) return undefined;
  return { cpu: cpus, memory: memoryBytes, gpus: gpus ?? 0, pods: DEFAULT_MAX_PODS };
}

/** What one more node would offer, after the DaemonSets have taken their share. */
function roomOnNewNode(scope: Scope, members: Member[], podsOn: (node: Node) => Pod[]): Amounts | undefined {
  const model = modelNode(
    scope,
    members.filter(({ node }) => node?.ready),
  );
  if (!model) return nodeFromTemplate(scope, members);
  const allocatable = allocatableOf(model);
  const daemons = requestedBy(podsOn(model).filter(({ owner }) => owner?.kind === 'DaemonSet'));
  return amounts((measure) => Math.max(allocatable[measure] - daemons[measure], 0));
}

/** `podsOn` is `undefined` unless all pods are known. */
export function groupCapacity(
  scope: Scope,
  members: Member[],
  podsOn: ((node: Node) => Pod[]) | undefined,
): GroupCapacity {
  const { name, kind } = scope.group;
  const nodes = members.flatMap(({ node }) => node ?? []);
  const maxNodes = autoscalingOf(scope.group)?.max ?? null;
  const common = { name, kind, maxNodes, allocatable: total(nodes.map(allocatableOf)) };
  if (!podsOn) return { ...common, requested: null, headroom: null };

  const loads = nodes.map((node) => ({ node, requested: requestedBy(podsOn(node)) }));
  const free = loads
    .filter(({ node }) => node.ready && !node.cordoned)
    .map(({ node, requested }) => {
      const allocatable = allocatableOf(node);
      return amounts((measure) => Math.max(allocatable[measure] - requested[measure], 0));
    });
  const toCome = Math.max((maxNodes ?? 0) - nodes.length, 0);
  const each = toCome > 0 ? roomOnNewNode(scope, members, podsOn) : total([]);
  return {
    ...common,
    requested: total(loads.map(({ requested }) => requested)),
    headroom: each ? total([...free, amounts((measure) => each[measure] * toCome)]) : null,
  };
}
