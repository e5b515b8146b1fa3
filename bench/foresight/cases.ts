/** Generated cases: a group, the workloads on it, and a change. The same seed gives the same cases. */
import fc from 'fast-check';
import { EMPTY_DIR, type App } from '@/testing/apps';
import { DEEDS, TAINT_KEY, TIER, type DeedName } from './deeds';

export interface Case {
  name: string;
  replicas: number;
  cpus: number;
  maxSurge: number | string;
  maxUnavailable: number | string;
  deleteOrder: string;
  apps: App[];
  deed: DeedName;
  /** Chooses among the deed's variants: which node, how many machines, what size. */
  dice: number;
}

function weighted<T>(...options: [weight: number, value: T][]): fc.Arbitrary<T> {
  return fc.oneof(...options.map(([weight, value]) => ({ weight, arbitrary: fc.constant(value) })));
}

const app = fc.record({
  kind: weighted<App['kind']>([12, 'Deployment'], [4, 'StatefulSet'], [2, 'Pod'], [2, 'DaemonSet']),
  replicas: fc.integer({ min: 1, max: 4 }),
  /** Its part of what the group's workloads request. */
  appetite: fc.integer({ min: 1, max: 6 }),
  hunger: weighted([3, 'cpu'], [1, 'memory']),
  budgets: weighted<object[]>(
    [10, []],
    [6, [{ maxUnavailable: 1 }]],
    [1, [{ minAvailable: 1 }]],
    [1, [{ minAvailable: '50%' }]],
    [1, [{ minAvailable: '100%' }]],
    [1, [{ maxUnavailable: 0 }]],
    [1, [{ maxUnavailable: 1 }, { minAvailable: 1 }]],
  ),
  needs: weighted<App['needs']>([2, undefined], [1, { [TIER]: 'gold' }]),
  podSpec: weighted<object>(
    [8, {}],
    [1, EMPTY_DIR],
    [3, { tolerations: [{ key: TAINT_KEY, operator: 'Exists' }] }],
  ),
});

const shape = fc.record({
  replicas: weighted([1, 1], [5, 2], [4, 3], [1, 4]),
  cpus: weighted([1, 3], [2, 4]),
  pace: weighted<[number | string, number | string]>(
    [5, [1, 0]],
    [3, [0, 1]],
    [1, [1, 1]],
    [1, [2, 0]],
    [1, ['50%', '50%']],
  ),
  deleteOrder: weighted([3, 'Random'], [1, 'Oldest'], [1, 'Newest']),
  /** How much of the group the workloads request. */
  fullness: weighted([2, 0.25], [2, 0.45], [2, 0.6], [1, 0.75]),
  apps: fc.array(app, { minLength: 1, maxLength: 4 }),
  dice: fc.nat(999),
});

const MEMORY_MIB = 8192;
/** No pod asks for more than this much of a node. */
const LARGEST = 0.7;

export function generateCases(amount: number, seed: number): Case[] {
  const deeds = Object.keys(DEEDS) as DeedName[];
  return fc
    .sample(fc.noBias(shape), { seed, numRuns: amount })
    .map(({ pace, fullness, apps, ...drawn }, index) => {
      const deed = deeds[index % deeds.length] ?? 'scale up';
      const replicas = Math.max(drawn.replicas, deed.includes('shrink') || deed === 'scale down' ? 2 : 1);
      const appetites = apps.reduce((sum, each) => sum + each.appetite * each.replicas, 0);
      const sized = apps.map(({ appetite, hunger, ...rest }, position): App => {
        const share =
          rest.kind === 'DaemonSet' ? 0.05 : Math.min((fullness * replicas * appetite) / appetites, LARGEST);
        return {
          ...rest,
          name: `app-${position}`,
          budgets: rest.kind === 'DaemonSet' ? [] : rest.budgets,
          cpu: `${Math.round(share * drawn.cpus * (hunger === 'cpu' ? 1000 : 100))}m`,
          memory: `${Math.round(share * MEMORY_MIB * (hunger === 'memory' ? 1 : 0.1))}Mi`,
        };
      });
      return {
        ...drawn,
        name: `case-${index}`,
        replicas,
        maxSurge: pace[0],
        maxUnavailable: pace[1],
        apps: sized,
        deed,
      };
    });
}
