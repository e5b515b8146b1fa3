/** Which nodes the Machine Config Operator will drain and reboot, and what keeps it from starting. */
import { warning } from '@/lib/plan/finding';
import type { Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import type { KubeObject } from '@/lib/kube/object';
import { allocatableAfter, type KubeletShift } from '@/lib/capi/kubelet/allocatable';
import type { LoadedNode } from '@/lib/features/node-config/kubelet-review';
import { isPaused, nodesAtOnce, poolOfNode } from './pool';

/** What the operator works with, freshly read. */
export interface OperatorState {
  pools: KubeObject[];
  configs: KubeObject[];
  nodes: LoadedNode[];
}

export function nodesIn({ pools, nodes }: OperatorState, pool: KubeObject): LoadedNode[] {
  return nodes.filter(({ node }) => poolOfNode(node, pools) === pool.metadata.name);
}

/** `pool` is as the change leaves it, and `due` are those of its nodes that get another configuration. */
export function addReboots(
  { plan, impact }: Pick<Proposal, 'plan' | 'impact'>,
  state: OperatorState,
  pool: KubeObject,
  due: LoadedNode[],
  shift?: KubeletShift,
): void {
  const { name } = pool.metadata;
  const subjects = [objectSubject(pool)];
  if (due.length === 0) return;
  if (isPaused(pool)) {
    plan.findings.push(warning('pool-paused', subjects, { nodes: due.length }));
    return;
  }
  const all = nodesIn(state, pool).map(({ node }) => node);
  const limit = nodesAtOnce(pool, all.length);
  const unavailable = all.filter(
    ({ ready, cordoned, daemon }) => !ready || cordoned || (daemon && daemon.state !== 'Done'),
  );
  if (unavailable.length >= limit)
    plan.findings.push(
      warning('pool-held', subjects, {
        unavailable: unavailable.map((node) => node.name),
        maxUnavailable: limit,
      }),
    );
  if (name === 'master' && all.length === 1) plan.findings.push(warning('api-outage/reboot', subjects, {}));
  const nodes = due.map(({ node }) => ({
    name: node.name,
    allocatable: shift ? allocatableAfter(node, shift) : node.allocatable,
  }));
  impact.reboots.push({ pool: name, atOnce: Math.min(limit, due.length), nodes });
}
