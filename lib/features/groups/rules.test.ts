import { expect, test } from 'vitest';
import { describeFinding } from '@/lib/api/wording';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { settingsWith } from '@/testing/settings';
import { checkEdit } from './rules';

const WORKER = { controlPlane: false, hostsEtcd: false };
const ETCD = { controlPlane: true, hostsEtcd: true };
const CHECK = { name: 'web', conditions: [], startupTimeout: null, maxUnhealthy: null, unhealthyRange: null };
const NOT_READY = { type: 'Ready', status: 'False', timeout: 300 };

const taint = (key: string, effect: 'NoSchedule' | 'NoExecute' = 'NoSchedule') => ({ key, effect });
const taints = (length: number) => Array.from({ length }, (_, index) => taint(`key-${index}`));
const checkWith = (values: object) => ({ healthChecks: [{ ...CHECK, ...values }] });

type Edits = Partial<GroupSettings>;

const check = (edits: Edits, traits = WORKER, stored: Edits = {}) =>
  checkEdit({ ...traits, before: settingsWith(stored), after: settingsWith({ ...stored, ...edits }) });

const CASES: [kind: string, refused: Edits, allowed: Edits, traits?: typeof WORKER, stored?: Edits][] = [
  ['not-whole', { replicas: -1 }, { replicas: 0 }],
  ['too-large', { maxRetry: 2 ** 31 }, { maxRetry: 2 ** 31 - 1 }],
  ['not-seconds', { progressDeadlineSeconds: 0 }, { minReadySeconds: 0 }],
  ['not-count-or-share', { maxUnavailable: '101%' }, { maxSurge: '101%' }],
  ['not-an-option', { deleteOrder: 'Largest' }, { deleteOrder: 'Oldest' }],
  ['partial-version', { version: 'v1.34' }, { version: 'v1.34.3' }],
  ['template-only', { replicas: 1 }, { replicas: 0 }, WORKER, { useAsTemplateOnly: true }],
  [
    'count-is-autoscaled',
    { replicas: 3 },
    { replicas: 3, autoscaling: null },
    WORKER,
    { autoscaling: { min: 2, max: 4 } },
  ],
  ['no-count', { replicas: null }, { replicas: 2 }, WORKER, { replicas: 1 }],
  ['no-etcd-member', { replicas: 0 }, { replicas: 1 }, ETCD],
  ['even-etcd-members', { replicas: 4 }, { replicas: 5 }, ETCD],
  ['count-needs-surge', { replicas: 1 }, { replicas: 3 }, ETCD, { maxSurge: 0 }],
  ['one-bound', { autoscaling: { min: 2, max: null } }, { autoscaling: { min: 2, max: 2 } }],
  [
    'minimum-below-two',
    { autoscaling: { min: 0, max: 3 } },
    { autoscaling: { min: 1, max: 3 } },
    WORKER,
    { autoscaling: { min: 1, max: 2 } },
  ],
  ['maximum-below-minimum', { autoscaling: { min: 3, max: 2 } }, { autoscaling: { min: 3, max: 3 } }],
  ['rollout-cannot-start', { maxSurge: '0%' }, { maxSurge: 0, strategy: 'OnDelete' }],
  ['control-plane-surge', { maxSurge: '50%' }, { maxSurge: '30%' }, ETCD, { replicas: 3 }],
  ['surge-needs-three', { maxSurge: 0 }, { maxSurge: 0, replicas: 3 }, ETCD, { replicas: 1 }],
  ['control-plane-role', { roles: ['master'] }, { roles: ['ingress'] }],
  ['role-as-label', { nodeLabels: { 'node-role.kubernetes.io/db': '' } }, { roles: ['db'] }],
  [
    'reserved-node-label',
    { nodeLabels: { 'kubernetes.io/disk': 'ssd' } },
    { nodeLabels: { 'node.kubernetes.io/disk': 'ssd' } },
  ],
  ['file-too-large', { startupScript: 'é'.repeat(3751) }, { startupScript: 'é'.repeat(3750) }],
  ['too-many-taints', { joinTaints: taints(65) }, { joinTaints: taints(64) }],
  ['repeated-taint-key', { joinTaints: [taint('a'), taint('a', 'NoExecute')] }, { joinTaints: taints(2) }],
  ['no-taint-key', { joinTaints: [taint('')] }, { joinTaints: [taint('a')] }],
  [
    'reserved-taint-key',
    { joinTaints: [taint('node.kubernetes.io/not-ready')] },
    { joinTaints: [taint('node.kubernetes.io/out-of-service')] },
  ],
  [
    'no-condition-type',
    checkWith({ conditions: [{ ...NOT_READY, type: '' }] }),
    checkWith({ conditions: [NOT_READY] }),
  ],
  [
    'repeated-condition',
    checkWith({ conditions: [NOT_READY, NOT_READY] }),
    checkWith({ conditions: [NOT_READY, { ...NOT_READY, status: 'Unknown' }] }),
  ],
  [
    'healthy-condition',
    checkWith({ conditions: [{ ...NOT_READY, status: 'True' }] }),
    checkWith({ conditions: [{ ...NOT_READY, type: 'DiskPressure', status: 'True' }] }),
  ],
  ['short-startup-timeout', checkWith({ startupTimeout: 29 }), checkWith({ startupTimeout: 0 })],
  ['unhealthy-range', checkWith({ unhealthyRange: '[3-1]' }), checkWith({ unhealthyRange: '[1-3]' })],
];

test.each(CASES)(
  '%s blocks an edit, and lets a similar one pass',
  (kind, refused, allowed, traits = WORKER, stored = {}) => {
    expect(check(refused, traits, stored)).toMatchObject([
      { kind: `invalid/${kind}`, severity: 'blocker', field: Object.keys(refused)[0] },
    ]);
    expect(check(allowed, traits, stored)).toEqual([]);
  },
);

test('a flaw that is stored already does not block an edit of another setting', () => {
  expect(check({ minReadySeconds: 5 }, ETCD, { replicas: 2 })).toEqual([]);
});

test('a blocker says what to do, and where in the value', () => {
  const [tooMany] = check({ joinTaints: taints(65) });
  expect(describeFinding(tooMany)).toBe('A group can have at most 64 taints. Remove 1.');
  expect(check(checkWith({ startupTimeout: 5 }))).toMatchObject([{ path: [0, 'startupTimeout'] }]);
});
