import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import { ago, condition, core, diagnose, JOINED, machine, node, pod, vm } from '@/testing/diagnosis';
import { SEEDED } from '@/testing/properties';
import { readUpstream, upstreamPath } from '@/testing/upstream';

const DELETED = { metadata: { deletionTimestamp: ago(90) } };
const BUDGET = "cannot evict pod as it would violate the pod's disruption budget.";
const STOPPING = '* Pod shop/db-0: deletionTimestamp set, but still not removed from the Node';
const hook = (step: string, name: string) => ({
  metadata: { annotations: { [`${step}.delete.hook.machine.cluster.x-k8s.io/${name}`]: '' } },
});

test.runIf(existsSync(upstreamPath('recorded')))(
  'the drain that real Cluster API recorded is explained, and its cluster at rest is quiet',
  () => {
    const recorded = (name: string) =>
      readUpstream<{ items: KubeObject[] }>(`recorded/${name}.yaml`).flatMap(({ items }) => items);
    const now = Date.parse('2026-12-25T05:34:05Z');
    expect(diagnose(recorded('stuck-drain'), { now })).toMatchObject([
      {
        kind: 'drain-budget',
        params: { budgets: [{ kind: 'PodDisruptionBudget', namespace: 'default', name: 'db' }] },
        summary: 'Drain of web-z6m6q-nknz4 is held by budget default/db on pod default/db-0',
        since: new Date(now - 40 * 60_000).toISOString().replace('.000', ''),
        stalled: true,
      },
    ]);
    expect(diagnose(recorded('steady'), { now })).toEqual([]);
  },
);

type Step = { reason: string; legacy: string; message?: string; minutes?: number };

describe.each([
  [
    'v1beta2',
    ({ reason, message, minutes }: Step) => ({
      conditions: [condition('Deleting', 'True', reason, message, minutes)],
    }),
  ],
  [
    'v1beta1',
    ({ reason, message, minutes }: Step) => ({
      v1beta2: { conditions: [condition('Deleting', 'True', reason, message, minutes)] },
    }),
  ],
  [
    'v1beta1 before 1.9',
    ({ legacy, message, minutes }: Step) => ({
      conditions: [condition(legacy, 'False', 'Deleting', message, minutes)],
    }),
  ],
])('%s', (_, statusAt) => {
  const at = (step: Step, ...patches: object[]) =>
    machine(JOINED, DELETED, { status: statusAt(step) }, ...patches);
  const draining = (lines: string, ...patches: object[]) =>
    at(
      {
        reason: 'DrainingNode',
        legacy: 'DrainingSucceeded',
        message: `Drain not completed yet (started at ${ago(40)}):\n${lines}`,
      },
      ...patches,
    );
  const remedies = (...objects: KubeObject[]) =>
    diagnose(objects).flatMap((each) => each.remedies.map(({ label, subject }) => `${label} ${subject}`));

  test('a budget outranks pods that only take time, and each pod that can be deleted gets a button', () => {
    const held = draining(
      `${STOPPING}\n* Pods a/x, b/y, b/z, ... (4 more): ${BUDGET} The disruption budget db needs 2 healthy pods and has 2 currently\n* 3 Pods with other issues\nAfter above Pods have been removed from the Node, the following Pods will be evicted: c/late`,
    );
    expect(diagnose([held])).toMatchObject([
      {
        kind: 'drain-budget',
        params: {
          budgets: [{ namespace: 'a' }, { namespace: 'b' }],
          pods: [{ name: 'x' }, { name: 'y' }, { name: 'z' }],
        },
        summary: 'Drain of web-1 is held by budgets a/db and b/db on pods a/x, b/y and b/z',
      },
    ]);
    expect(remedies(held)).toEqual([
      'Delete pod a/x',
      'Delete pod b/y',
      'Delete pod b/z',
      'Skip drain web-1',
    ]);
  });

  test.each([
    [
      `* Pod a/x: ${BUDGET} The disruption budget db is still being processed by the server.`,
      'drain-budget',
      'is held by budget a/db on pod a/x',
    ],
    [`* Pod a/x: ${BUDGET} `, 'drain-budget', 'is held by a disruption budget on pod a/x'],
    [
      '* Pod a/x: failed to evict Pod, admission webhook "guard" denied the request: no',
      'drain-pod/eviction-refused',
      'is held by pod a/x, whose eviction fails',
    ],
    ['* Pod a/x: waiting for completion', 'drain-pod/completing', 'waits for pod a/x to complete'],
    [STOPPING, 'drain-pod/stopping', 'waits for pod shop/db-0 to stop'],
  ])('%s', (lines, kind, clause) => {
    expect(diagnose([draining(lines)])).toMatchObject([{ kind, summary: `Drain of web-1 ${clause}` }]);
  });

  test('a finalizer is blamed only once the grace period is over', () => {
    const dying = (minutes: number) =>
      pod(
        'db-0',
        { nodeName: 'web-1' },
        { metadata: { deletionTimestamp: ago(minutes), finalizers: ['example.com/flush'] } },
      );
    expect(diagnose([draining(STOPPING), dying(1)])).toMatchObject([
      {
        kind: 'drain-finalizer',
        params: { finalizers: ['example.com/flush'] },
        summary: 'Drain of web-1 is held by finalizer example.com/flush on pod shop/db-0',
      },
    ]);
    expect(diagnose([draining(STOPPING), dying(-1)])).toMatchObject([
      { kind: 'drain-pod/stopping', summary: 'Drain of web-1 waits for pod shop/db-0 to stop' },
    ]);
    expect(diagnose([draining(STOPPING), dying(1)])[0]?.remedies).toMatchObject([
      {
        kind: 'delete-pod',
        params: { removesFinalizers: true },
        change: { type: 'delete-pod', pod: { namespace: 'shop', name: 'db-0' }, node: 'web-1' },
        cost: expect.stringContaining('Its finalizers are removed'),
      },
      { kind: 'skip-drain', change: { type: 'skip-drain', machine: 'web-1' } },
    ]);
    expect(remedies(draining(STOPPING), dying(-1))).toEqual(['Skip drain web-1']);
  });

  test('Mark out of service is offered only for a node that is not Ready', () => {
    const down = node({ status: { conditions: [condition('Ready', 'False')] } });
    expect(remedies(draining(STOPPING), down)).toContain('Mark out of service web-1');
    expect(remedies(draining(STOPPING), node())).not.toContain('Mark out of service web-1');
  });

  test("the step's own clock dates it, and a wait of seconds is no news", () => {
    const since = (minutes: number) =>
      diagnose([draining(STOPPING, { status: { deletion: { nodeDrainStartTime: ago(minutes) } } })]).filter(
        ({ cause }) => cause === 'drain-pod',
      );
    expect(since(3)).toMatchObject([{ since: ago(3), severity: 'info', stalled: false }]);
    expect(since(11)).toMatchObject([{ since: ago(11), severity: 'error', stalled: true }]);
    expect(since(0.02)).toEqual([]);
  });

  test('volumes are named', () => {
    const message = `Waiting for Node volumes to be detached (started at ${ago(40)})\n* PersistentVolumeClaims: shop/data-0, shop/data-1, ... (2 more)`;
    const waiting = at({ reason: 'WaitingForVolumeDetach', legacy: 'VolumeDetachSucceeded', message });
    expect(diagnose([waiting])).toMatchObject([
      {
        kind: 'volume',
        params: { volumes: ['shop/data-0', 'shop/data-1'] },
        summary: 'Deletion of web-1 waits for volumes shop/data-0 and shop/data-1 to detach',
      },
    ]);
    expect(remedies(waiting)).toEqual(['Skip volume wait web-1']);
  });

  test("the hooks of the current step are named, and the control plane's own is never to be removed", () => {
    const step = { reason: 'WaitingForPreTerminateHook', legacy: 'PreTerminateDeleteHookSucceeded' };
    const etcd = hook('pre-terminate', 'kcp-cleanup');
    expect(
      diagnose([at(step, etcd, hook('pre-terminate', 'backup'), hook('pre-drain', 'past'))]),
    ).toMatchObject([
      {
        kind: 'hook',
        params: { step: 'pre-terminate', hooks: [expect.stringMatching(/\/backup$/)] },
        summary: 'Deletion of web-1 waits for pre-terminate hook backup',
      },
    ]);
    expect(diagnose([at(step, etcd)])).toMatchObject([
      { kind: 'hook/etcd', nextStep: expect.stringContaining('Never remove'), remedies: [] },
    ]);
  });

  test('a provider that cannot delete is quoted', () => {
    const waiting = at({ reason: 'WaitingForInfrastructureDeletion', legacy: 'InfrastructureReady' });
    const failing = vm({
      status: { conditions: [condition('VMProvisioned', 'False', 'DeletionFailed', 'disk is locked')] },
    });
    expect(diagnose([waiting, failing])).toMatchObject([
      {
        kind: 'provider/cannot-delete',
        params: { message: 'disk is locked' },
        summary: 'The provider cannot delete web-1: disk is locked',
      },
    ]);
  });

  test('a pause is the root cause, whatever was last reported', () => {
    const paused = { metadata: { annotations: { 'cluster.x-k8s.io/paused': '' } } };
    expect(diagnose([draining(STOPPING, paused)])).toMatchObject([
      {
        kind: 'paused',
        params: { work: { type: 'machine-deletion' }, pausedObject: { kind: 'Machine' } },
        summary: 'Deletion of web-1 waits for the pause on Machine web-1 to be lifted',
      },
    ]);
    expect(diagnose([draining(STOPPING), core('Cluster', 'prod', { spec: { paused: true } })])).toMatchObject(
      [{ cause: 'paused', machines: ['web-1'], stalled: false, evidence: [{ object: { kind: 'Cluster' } }] }],
    );
  });

  test('a message that is not understood is shown as it is, and no cause is invented', () => {
    const words = fc.array(
      fc.constantFrom('* ', 'Pod ', 'a/x', ': ', 'budget ', 'finalizer ', 'hook ', '\n', ', '),
    );
    fc.assert(
      fc.property(words, (parts) => {
        const [found, ...others] = diagnose([draining(parts.join(''))]);
        expect([found?.cause, others]).toEqual(['unknown', []]);
        expect(found?.evidence[0]?.lines.join('\n')).toContain(parts.join(''));
      }),
      SEEDED,
    );
  });
});
