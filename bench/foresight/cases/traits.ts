/** What Kubernetes and Cluster API let a workload ask for. Nothing here knows what a review can work out. */
import fc from 'fast-check';
import { ZONES } from '@/sandbox/provider/machines';
import { HOSTNAME, ZONE } from '@/sandbox/storage/drivers';
import { HOME } from '@/testing/apps';
import { type AppCase, rackKeyOf, TAINT_KEY, TIER } from './case';

export function weighted<T>(...options: [weight: number, value: T][]): fc.Arbitrary<T> {
  return fc.oneof(...options.map(([weight, value]) => ({ weight, arbitrary: fc.constant(value) })));
}

interface TraitContext {
  caseName: string;
  app: AppCase;
  /** Another app of the case, or the app itself when it is alone. */
  other: AppCase;
  pick<T>(...options: [T, ...T[]]): T;
}

const selectorOf = ({ name }: AppCase): object => ({ matchLabels: { app: name } });

function podTerm(kind: string, target: AppCase, { caseName, app, pick }: TraitContext): Partial<AppCase> {
  const namespaces = pick<object>(
    { namespaces: [target.namespace] },
    { namespaceSelector: { matchLabels: { [HOME]: caseName } } },
  );
  const term = {
    topologyKey: pick(HOSTNAME, HOSTNAME, ZONE),
    labelSelector: selectorOf(target),
    ...(target.namespace !== app.namespace && namespaces),
  };
  return {
    affinity: { ...app.affinity, [kind]: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
  };
}

function spread({ caseName, app, pick }: TraitContext): Partial<AppCase> {
  const constraint = {
    labelSelector: selectorOf(app),
    maxSkew: pick(1, 1, 1, 2),
    whenUnsatisfiable: 'DoNotSchedule',
    ...pick<object>(
      { topologyKey: HOSTNAME },
      { topologyKey: HOSTNAME },
      { topologyKey: ZONE },
      { topologyKey: rackKeyOf(caseName), nodeAffinityPolicy: 'Ignore' },
    ),
    ...pick<object>(
      {},
      {},
      { minDomains: 2 },
      { minDomains: 3 },
      { nodeTaintsPolicy: 'Honor' },
      { matchLabelKeys: ['pod-template-hash'] },
      { whenUnsatisfiable: 'ScheduleAnyway' },
    ),
  };
  return { podSpec: { ...app.podSpec, topologySpreadConstraints: [constraint] } };
}

function nodeAffinity({ app, pick }: TraitContext): Partial<AppCase> {
  const matchExpressions = [
    pick<object>(
      { key: ZONE, operator: 'In', values: [ZONES[0]] },
      { key: ZONE, operator: 'NotIn', values: [ZONES[2]] },
      { key: 'disk', operator: 'DoesNotExist' },
    ),
  ];
  const required = {
    requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
  };
  return { affinity: { ...app.affinity, nodeAffinity: required } };
}

const statefulOn = (storageClass: string): Partial<AppCase> => ({
  kind: 'StatefulSet',
  volume: { storageClass },
});

export const TRAITS = {
  'node label': () => ({ needs: { [TIER]: 'gold' } }),
  'node affinity': nodeAffinity,
  tolerations: ({ pick }) => ({
    tolerations: [
      pick<NonNullable<AppCase['tolerations']>[number]>(
        { key: TAINT_KEY, operator: 'Exists' },
        { key: TAINT_KEY, operator: 'Exists', effect: 'NoSchedule' },
        { key: TAINT_KEY, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 2 },
        { key: 'node.kubernetes.io/unschedulable', operator: 'Exists' },
        { operator: 'Exists', effect: 'NoExecute' },
        { operator: 'Exists' },
      ),
    ],
  }),
  'host port': () => ({ hostPort: 8080 }),
  'anti-affinity': (context) => podTerm('podAntiAffinity', context.app, context),
  'anti-affinity to others': (context) => podTerm('podAntiAffinity', context.other, context),
  affinity: (context) =>
    podTerm('podAffinity', context.pick(context.other, context.other, context.app), context),
  spread,
  'local volume': ({ pick }) => statefulOn(pick('local', 'local-csi', 'host-path')),
  'zonal volume': ({ pick }) => statefulOn(pick('zonal', 'zonal', 'zonal-at-once')),
  'zone label': () => statefulOn('zone-label'),
  'attach limit': () => statefulOn('zonal'),
  'unbound claim': ({ pick }) => ({
    volume: { storageClass: pick('local', 'zonal', 'first-zone'), ephemeral: true },
  }),
  ReadWriteOncePod: () => ({
    kind: 'Deployment',
    volume: { storageClass: 'zonal', accessMode: 'ReadWriteOncePod', shared: true },
  }),
  priority: ({ app, pick }) => ({
    podSpec: { ...app.podSpec, priorityClassName: pick('high', 'high', 'high-patient', 'low') },
  }),
  'drain rule': ({ pick }) => ({
    drainRule: {
      ...pick<NonNullable<AppCase['drainRule']>>(
        { behavior: 'Skip' },
        { behavior: 'WaitCompleted' },
        { behavior: 'Drain', order: -1 },
        { behavior: 'Drain', order: 10 },
      ),
      ...pick<object>({}, {}, {}, { byNamespace: true }, { forOtherMachines: true }),
    },
  }),
  'drain label': ({ pick }) =>
    pick<Partial<AppCase>>(
      { labels: { 'cluster.x-k8s.io/drain': pick('skip', 'Skip') } },
      { labels: { 'cluster.x-k8s.io/drain': 'wait-completed' } },
      { labels: { 'cluster.x-k8s.io/drain': 'wait-completed' }, kind: 'Pod', behaviour: 'complete' },
    ),
  emptyDir: () => ({ emptyDir: true }),
  unready: ({ pick }) => ({ behaviour: pick('unready', 'crash') }),
} satisfies Record<string, (context: TraitContext) => Partial<AppCase>>;

export type TraitName = keyof typeof TRAITS;
