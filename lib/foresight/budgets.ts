/** Disruption budgets, and the eviction API's rules for them. */
import { groupBy } from '@/lib/collections';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import { numberAt, stringAt, stringMapAt, valueAt } from '@/lib/kube/path';
import type { Pod } from '@/lib/kube/pod';
import { selectorMatches } from '@/lib/kube/selector';

export const BUDGET: GroupKind = { group: 'policy', kind: 'PodDisruptionBudget' };

export interface Budget {
  /** `namespace/name` */
  id: string;
  namespace: string;
  selector: unknown;
  allowed: number;
  healthy: number;
  required: number;
  expected: number;
  letsUnreadyGo: boolean;
}

export function toBudget(object: KubeObject): Budget {
  const { name, namespace = '' } = object.metadata;
  const status = (field: string): number => numberAt(object, ['status', field]) ?? 0;
  return {
    id: `${namespace}/${name}`,
    namespace,
    selector: valueAt(object, ['spec', 'selector']),
    allowed: status('disruptionsAllowed'),
    healthy: status('currentHealthy'),
    required: status('desiredHealthy'),
    expected: status('expectedPods'),
    letsUnreadyGo: stringAt(object, ['spec', 'unhealthyPodEvictionPolicy']) === 'AlwaysAllow',
  };
}

/** Finds the budgets that an eviction asks. Each is filed under one of its labels, so no pod meets them all. */
export function budgetFinder(budgets: Budget[]): (pod: Pod) => Budget[] {
  const filed = groupBy(budgets, ({ namespace, selector }) =>
    [namespace, ...(Object.entries(stringMapAt(selector, ['matchLabels']))[0] ?? [])].join(' '),
  );
  return ({ namespace, labels, phase }) => {
    if (phase === 'Pending' || filed.size === 0) return [];
    return [namespace, ...Object.entries(labels).map(([key, value]) => `${namespace} ${key} ${value}`)]
      .flatMap((key) => filed.get(key) ?? [])
      .filter(({ selector }) => selectorMatches(selector, labels));
  };
}

/** Whether evicting this pod needs a disruption to be allowed. */
export function needsAllowance({ ready }: Pod, { letsUnreadyGo, healthy, required }: Budget): boolean {
  return ready || !(letsUnreadyGo || (healthy >= required && required > 0));
}
