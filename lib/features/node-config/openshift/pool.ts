/** A MachineConfigPool, and the nodes that belong to it. */
import { scaled, type IntOrPercent } from '@/lib/kube/int-or-percent';
import type { Node } from '@/lib/kube/node';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { listAt, numberAt, stringAt, stringMapAt, valueAt } from '@/lib/base/path';
import { selectorMatches } from '@/lib/kube/selector';
import { MCO_GROUP } from '@/lib/kube/machine-config-operator';

/** To the operator an empty selector matches nothing, where elsewhere it matches all. */
export function selects(selector: unknown, labels: StringMap = {}): boolean {
  const terms =
    Object.keys(stringMapAt(selector, ['matchLabels'])).length +
    listAt(selector, ['matchExpressions']).length;
  return terms > 0 && selectorMatches(selector, labels);
}

/** Master beats a custom pool, which beats worker. Two custom pools, or Windows, mean none. */
export function poolOfNode({ labels }: Node, pools: KubeObject[]): string | undefined {
  const names = pools
    .filter((pool) => selects(valueAt(pool, ['spec', 'nodeSelector']), labels))
    .map(({ metadata }) => metadata.name);
  const custom = names.filter((name) => name !== 'master' && name !== 'worker');
  if (labels['kubernetes.io/os'] === 'windows' || custom.length > 1) return undefined;
  return names.includes('master') ? 'master' : (custom[0] ?? names[0]);
}

export const isPaused = (pool: KubeObject): boolean => valueAt(pool, ['spec', 'paused']) === true;
export const targetOf = (pool: KubeObject): string | undefined =>
  stringAt(pool, ['spec', 'configuration', 'name']);

export function maxUnavailableOf(pool: KubeObject): IntOrPercent | null {
  return numberAt(pool, ['spec', 'maxUnavailable']) ?? stringAt(pool, ['spec', 'maxUnavailable']) ?? null;
}

export function nodesAtOnce(pool: KubeObject, nodes: number): number {
  return Math.max(scaled(maxUnavailableOf(pool) ?? 1, nodes, 'down'), 1);
}

/** Whether the MachineConfigs that are made for the pool `role` are part of this pool. */
export function takesRole(pool: KubeObject, role: string): boolean {
  return selects(valueAt(pool, ['spec', 'machineConfigSelector']), { [`${MCO_GROUP}/role`]: role });
}
