/** Disruption budgets, and the eviction API's rules for them. */
import { groupBy } from '@/lib/base/collections';
import { scaled, type IntOrPercent } from './int-or-percent';
import type { GroupKind, KubeObject } from './object';
import { numberAt, stringAt, stringMapAt, valueAt } from '@/lib/base/path';
import type { Pod } from './pod';
import { selectorMatches } from './selector';

export const BUDGET: GroupKind = { group: 'policy', kind: 'PodDisruptionBudget' };

export interface Budget {
  /** `namespace/name` */
  id: string;
  name: string;
  namespace: string;
  selector: unknown;
  allowed: number;
  healthy: number;
  required: number;
  expected: number;
  /** Its `unhealthyPodEvictionPolicy` is AlwaysAllow. */
  alwaysAllowsUnhealthy: boolean;
}

export function toBudget(object: KubeObject): Budget {
  const { name, namespace = '' } = object.metadata;
  const status = (field: string): number => numberAt(object, ['status', field]) ?? 0;
  return {
    id: `${namespace}/${name}`,
    name,
    namespace,
    selector: valueAt(object, ['spec', 'selector']),
    allowed: status('disruptionsAllowed'),
    healthy: status('currentHealthy'),
    required: status('desiredHealthy'),
    expected: status('expectedPods'),
    alwaysAllowsUnhealthy: stringAt(object, ['spec', 'unhealthyPodEvictionPolicy']) === 'AlwaysAllow',
  };
}

/** A budget whose spec is newer than its status, as its controller will find it while it selects the same pods. */
export function toEditedBudget(object: KubeObject): Budget {
  const budget = toBudget(object);
  const { expected, healthy } = budget;
  const limit = (field: string): number | undefined => {
    const value = valueAt(object, ['spec', field]) as IntOrPercent | undefined;
    return value === undefined ? undefined : scaled(value, expected, 'up');
  };
  const required = limit('minAvailable') ?? Math.max(expected - (limit('maxUnavailable') ?? expected), 0);
  return { ...budget, required, allowed: Math.max(healthy - required, 0) };
}

export type BudgetFinder = (pod: Pick<Pod, 'namespace' | 'labels'> & { phase?: string }) => Budget[];

/** Finds the budgets that an eviction asks. They are indexed by one label, so that no pod is tested against all. */
export function budgetFinder(budgets: Budget[]): BudgetFinder {
  const byLabel = groupBy(budgets, ({ namespace, selector }) =>
    [namespace, ...(Object.entries(stringMapAt(selector, ['matchLabels']))[0] ?? [])].join(' '),
  );
  return ({ namespace, labels, phase }) => {
    if (phase === 'Pending' || byLabel.size === 0) return [];
    return [namespace, ...Object.entries(labels).map(([key, value]) => `${namespace} ${key} ${value}`)]
      .flatMap((key) => byLabel.get(key) ?? [])
      .filter(({ selector }) => selectorMatches(selector, labels));
  };
}

/** Whether evicting this pod needs a disruption to be allowed. */
export function needsAllowance(
  { ready }: Pod,
  { alwaysAllowsUnhealthy, healthy, required }: Budget,
): boolean {
  return ready || !(alwaysAllowsUnhealthy || (healthy >= required && required > 0));
}
