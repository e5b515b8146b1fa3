/** Which nodes the Machine Config Operator will drain and reboot, and what keeps it from starting. */
import type { Plan } from '@/lib/changes/plan';
import type { KubeObject } from '@/lib/kube/object';
import { allocatableAfter, type KubeletShift } from '@/lib/kubelet/allocatable';
import type { LoadedNode } from '@/lib/kubelet/review';
import { isPaused, nodesAtOnce, poolOfNode } from '@/lib/mco/pool';
import { count, nameList } from '@/lib/text';

/** What the operator works with, freshly read. */
export interface McoScene {
  pools: KubeObject[];
  configs: KubeObject[];
  nodes: LoadedNode[];
}

export function nodesIn({ pools, nodes }: McoScene, pool: KubeObject): LoadedNode[] {
  return nodes.filter(({ node }) => poolOfNode(node, pools) === pool.metadata.name);
}

/** `pool` is as the change leaves it, and `due` are those of its nodes that get another configuration. */
export function addReboots(
  plan: Plan,
  scene: McoScene,
  pool: KubeObject,
  due: LoadedNode[],
  shift?: KubeletShift,
): void {
  const { name } = pool.metadata;
  if (due.length === 0) return;
  if (isPaused(pool)) {
    plan.warnings.push({
      kind: 'pool-paused',
      message: `The pool ${name} is paused. Its ${count(due.length, 'node')} will drain and reboot when it is resumed.`,
    });
    return;
  }
  const all = nodesIn(scene, pool).map(({ node }) => node);
  const limit = nodesAtOnce(pool, all.length);
  const unavailable = all.filter(
    ({ ready, cordoned, daemon }) => !ready || cordoned || (daemon && daemon.state !== 'Done'),
  );
  if (unavailable.length >= limit)
    plan.warnings.push({
      kind: 'pool-held',
      message: `The pool ${name} will wait: ${nameList(unavailable.map((node) => node.name))} already ${unavailable.length > 1 ? 'use' : 'uses'} up its maxUnavailable of ${limit}.`,
    });
  if (name === 'master' && all.length === 1)
    plan.warnings.push({
      kind: 'api-outage',
      message: 'The only control plane node reboots, so the API is down meanwhile.',
    });
  const nodes = due.map(({ node }) => ({
    name: node.name,
    allocatable: shift ? allocatableAfter(node, shift) : node.allocatable,
  }));
  plan.reboots = [...(plan.reboots ?? []), { pool: name, atOnce: Math.min(limit, due.length), nodes }];
}
