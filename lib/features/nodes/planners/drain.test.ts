import { expect, test } from 'vitest';
import { describeFinding, describeOption } from '@/lib/api/wording';
import type { DrainPermissions } from '@/lib/kube/drain-record';
import { toNode } from '@/lib/kube/node';
import { toPod } from '@/lib/kube/pod';
import { planDrain } from './drain';
import type { PodsOnNodes } from './selection';

const selection = ['web-1', 'web-2'].map((name) => {
  const status = { conditions: [{ type: 'Ready', status: 'True' }] };
  const object = { apiVersion: 'v1', kind: 'Node', metadata: { name }, status };
  return { name, node: { ...toNode(object), object } };
});

const EMPTY_DIR = { volumes: [{ name: 'scratch', emptyDir: {} }] };

function pod(name: string, nodeName: string, ownerKind?: string, spec = {}) {
  const ownerReferences = ownerKind
    ? [{ apiVersion: 'apps/v1', kind: ownerKind, name: 'owner', uid: 'owner', controller: true }]
    : [];
  const metadata = { name, namespace: 'shop', uid: name, ownerReferences };
  return toPod({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata,
    spec: { nodeName, ...spec },
    status: { phase: 'Running' },
  });
}

const pods = [
  pod('web', 'web-1', 'ReplicaSet'),
  pod('logs', 'web-1', 'DaemonSet', EMPTY_DIR),
  pod('debug', 'web-1'),
  pod('cache', 'web-2', 'ReplicaSet', EMPTY_DIR),
  pod('scratch', 'web-2', undefined, EMPTY_DIR),
];

function drain(podsOnNodes: PodsOnNodes, consent?: DrainPermissions) {
  const change = { type: 'drain-nodes' as const, nodes: ['web-1', 'web-2'], consent };
  return planDrain(change, selection, { changeId: 'abc', by: 'admin', now: 0, podsOnNodes });
}

const nodes = (...names: string[]) => names.map((name) => ({ kind: 'Node', name }));

test('pods that would lose something are named, with their nodes as the subjects', () => {
  const { findings } = drain({ pods }).plan;
  expect(findings).toEqual([
    {
      kind: 'localData',
      severity: 'warning',
      subjects: nodes('web-2'),
      params: { pods: ['shop/cache', 'shop/scratch'] },
    },
    {
      kind: 'unmanaged',
      severity: 'warning',
      subjects: nodes('web-1', 'web-2'),
      params: { pods: ['shop/debug', 'shop/scratch'] },
    },
    { kind: 'pods-stay/drain', severity: 'info', subjects: nodes('web-1'), params: { pods: ['shop/logs'] } },
    { kind: 'one-at-a-time', severity: 'info', subjects: nodes('web-1', 'web-2'), params: {} },
  ]);
  expect(findings.map(describeFinding)[0]).toBe(
    'shop/cache and shop/scratch would lose local data (emptyDir). They are left on the node until you agree.',
  );
});

test.each<[DrainPermissions, string[], string[]]>([
  [{}, ['debug', 'cache', 'scratch'], []],
  [{ localData: true }, ['debug', 'scratch'], ['--delete-emptydir-data']],
  [{ unmanaged: true }, ['cache', 'scratch'], ['--force']],
  [{ localData: true, unmanaged: true }, [], ['--delete-emptydir-data', '--force']],
])('with %j a drain leaves %j', (permissions, left, flags) => {
  const { impact, plan } = drain({ pods }, permissions);
  expect(impact.disruptions.flatMap(({ spares }) => spares)).toEqual(left);
  expect(plan.writes[0]?.command).toEqual(['drain', 'web-1', '--ignore-daemonsets', ...flags]);
});

test('each box switches its own permission and keeps the other', () => {
  const { options } = drain({ pods }, { localData: true }).alternatives;
  expect(options).toMatchObject([
    { params: { risk: 'localData' }, checked: true, toggled: { consent: { localData: false } } },
    {
      params: { risk: 'unmanaged' },
      checked: false,
      toggled: { consent: { localData: true, unmanaged: true } },
    },
  ]);
  expect(options.map(describeOption)).toEqual([
    'Evict pods with local data',
    'Evict pods without a controller',
  ]);
});

test('a drain that may not list the pods is refused, and disrupts nothing', () => {
  expect(drain({ forbidden: 'pods is forbidden' })).toMatchObject({
    plan: {
      findings: [
        { kind: 'pods-unknown/drain', severity: 'blocker', params: { message: 'pods is forbidden' } },
      ],
    },
    impact: { disruptions: [] },
  });
});
