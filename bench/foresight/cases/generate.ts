/** The same seed gives the same cases. */
import fc from 'fast-check';
import { ZONES } from '@/sandbox/provider/machines';
import type { AppCase, Case, GroupCase } from './case';
import { CLASS_CHANGES, type ChangeName, GROUP_CHANGES } from './changes';
import { SITUATIONS, type SituationName } from './situations';
import { type TraitName, TRAITS, weighted } from './traits';

export const MEMORY_MIB = 8192;
/** No pod asks for more than this much of a node. */
const LARGEST = 0.7;

const keysOf = <Key extends string>(record: Record<Key, unknown>): Key[] => Object.keys(record) as Key[];
const TRAIT_NAMES = keysOf(TRAITS);

const rolling = (maxSurge: number | string, maxUnavailable: number | string): object => ({
  type: 'RollingUpdate',
  rollingUpdate: { maxSurge, maxUnavailable },
});

const groupShape = fc.record({
  replicas: weighted([3, 1], [6, 2], [3, 3]),
  cpus: weighted([1, 3], [2, 4]),
  strategy: weighted<object>(
    [10, rolling(1, 0)],
    [5, rolling(0, 1)],
    [2, rolling(1, 1)],
    [2, rolling(2, 0)],
    [2, rolling('50%', '50%')],
    [1, { type: 'OnDelete' }],
  ),
  deleteOrder: weighted([3, 'Random'], [1, 'Oldest'], [1, 'Newest']),
  drainTimeoutSeconds: weighted([9, undefined], [1, 900]),
  unknownProvider: weighted([11, false], [1, true]),
});

const neighbourShape = fc.record({
  zone: weighted<string>([1, ZONES[0]], [2, ZONES[1]]),
  tier: weighted([1, 'gold'], [1, 'silver']),
  tainted: weighted([3, false], [1, true]),
});

const appShape = fc.record({
  kind: weighted<AppCase['kind']>([13, 'Deployment'], [3, 'StatefulSet'], [2, 'Pod'], [2, 'DaemonSet']),
  replicas: weighted([2, 1], [4, 2], [3, 3]),
  ordered: fc.boolean(),
  /** Its part of what the case's workloads request. */
  weight: fc.integer({ min: 1, max: 6 }),
  mainResource: weighted([3, 'cpu'], [1, 'memory']),
  elsewhere: weighted([4, false], [1, true]),
  budgets: weighted<object[]>(
    [20, []],
    [12, [{ maxUnavailable: 1 }]],
    [2, [{ minAvailable: 1 }]],
    [1, [{ minAvailable: '50%' }]],
    [1, [{ maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' }]],
    [1, [{ minAvailable: '100%' }]],
    [1, [{ maxUnavailable: 0 }]],
    [1, [{ maxUnavailable: 1 }, { minAvailable: 1 }]],
  ),
  traits: weighted([3, 0], [4, 1], [1, 2]).chain((length) =>
    fc.array(fc.constantFrom(...TRAIT_NAMES), { minLength: length, maxLength: length }),
  ),
  choices: fc.array(fc.nat(9999), { minLength: 16, maxLength: 16 }),
});

const byWeight = (changes: Record<string, { weight: number }>): fc.Arbitrary<ChangeName> =>
  weighted(
    ...Object.entries(changes).map(([name, { weight }]): [number, ChangeName] => [
      weight,
      name as ChangeName,
    ]),
  );

type Story = Pick<Case, 'changeName' | 'situation' | 'fromClass'>;

const stuck = fc
  .constantFrom(...keysOf(SITUATIONS))
  .chain((situation: SituationName) =>
    fc
      .constantFrom<ChangeName>(...SITUATIONS[situation].changes)
      .map((changeName) => ({ situation, changeName })),
  );

const story: fc.Arbitrary<Story> = fc.oneof(
  { weight: 72, arbitrary: byWeight(GROUP_CHANGES).map((changeName) => ({ changeName, fromClass: false })) },
  { weight: 11, arbitrary: byWeight(CLASS_CHANGES).map((changeName) => ({ changeName, fromClass: true })) },
  { weight: 17, arbitrary: stuck.map((drawn) => ({ ...drawn, fromClass: false })) },
);

const caseShape = fc.record({
  story,
  group: groupShape,
  neighbour: neighbourShape,
  hasNeighbour: weighted([3, false], [2, true]),
  /** How much of the first group the workloads request. */
  fullness: weighted([3, 0.2], [2, 0.4], [2, 0.55], [1, 0.75]),
  apps: fc.array(appShape, { minLength: 1, maxLength: 3 }),
  variant: fc.nat(9999),
});

type Drawn<Shape> = Shape extends fc.Arbitrary<infer Value> ? Value : never;

function groupsOf(name: string, drawn: Drawn<typeof caseShape>, theme: TraitName): Case['groups'] {
  const { changeName, fromClass, situation } = drawn.story;
  const needsTwo = situation ?? ['scale down', 'remove and shrink', 'drop replicas'].includes(changeName);
  const first: GroupCase = {
    ...drawn.group,
    name,
    replicas: Math.max(drawn.group.replicas, needsTwo ? 2 : 1),
    unknownProvider: drawn.group.unknownProvider && !fromClass,
    attachLimit: theme === 'attach limit' ? 1 + (drawn.variant % 2) : undefined,
    zone: ZONES[0],
    tier: 'gold',
    tainted: false,
  };
  const second = { ...first, ...drawn.neighbour, name: `${name}-b`, replicas: 1 };
  return drawn.hasNeighbour || fromClass ? [first, second] : [first];
}

function appsOf(name: string, drawn: Drawn<typeof caseShape>, group: GroupCase, theme: TraitName): AppCase[] {
  const totalWeight = drawn.apps.reduce((sum, each) => sum + each.weight * each.replicas, 0);
  const plain = drawn.apps.map(({ kind, replicas, ordered, budgets, elsewhere }, index): AppCase => ({
    name: `app-${index}`,
    namespace: elsewhere ? `${name}-b` : name,
    kind,
    replicas,
    ordered,
    budgets,
  }));
  return drawn.apps.map(({ traits, choices, weight, mainResource }, index) => {
    const left = [...choices];
    const pick = <T>(...options: [T, ...T[]]): T => options[(left.pop() ?? 0) % options.length] ?? options[0];
    const other = plain[(index + 1) % plain.length] as AppCase;
    const app = [...traits, ...(index === 0 ? [theme] : [])].reduce(
      (sofar, trait): AppCase => ({
        ...sofar,
        ...TRAITS[trait]({ caseName: name, app: sofar, other, pick }),
      }),
      plain[index] as AppCase,
    );
    const isDaemon = app.kind === 'DaemonSet';
    const share = isDaemon
      ? 0.05
      : Math.min((drawn.fullness * group.replicas * weight) / totalWeight, LARGEST);
    const requests = {
      cpu: `${Math.round(share * group.cpus * (mainResource === 'cpu' ? 1000 : 100))}m`,
      memory: `${Math.round(share * MEMORY_MIB * (mainResource === 'memory' ? 1 : 0.1))}Mi`,
    };
    // Only a pod without a controller stays Succeeded.
    const behaviour = app.behaviour === 'complete' && app.kind !== 'Pod' ? undefined : app.behaviour;
    // A rule for the whole namespace would also let go of the pod that is to hold a drain.
    const drainRule =
      app.drainRule && drawn.story.situation === 'drain held by a budget'
        ? { ...app.drainRule, byNamespace: false }
        : app.drainRule;
    return { ...app, requests, behaviour, drainRule, budgets: isDaemon ? [] : app.budgets };
  });
}

/** The first app of each case has the next trait in turn, so that the rare ones come up too. */
export function generateCases(amount: number, seed: number): Case[] {
  return fc.sample(fc.noBias(caseShape), { seed, numRuns: amount }).map((drawn, index) => {
    const name = `case-${index}`;
    const theme = TRAIT_NAMES[index % TRAIT_NAMES.length] ?? 'spread';
    const groups = groupsOf(name, drawn, theme);
    return {
      name,
      ...drawn.story,
      variant: drawn.variant,
      groups,
      apps: appsOf(name, drawn, groups[0], theme),
    };
  });
}
