import { expect, test } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import {
  ago,
  condition,
  core,
  group,
  factsOf,
  JOINED,
  machine,
  node,
  object,
  template,
} from '@/testing/diagnosis';
import { toGroupRow } from './group-row';

function rowOf(objects: KubeObject[]) {
  const input = factsOf(objects);
  return input.groups
    .map((each) => toGroupRow({ group: each, objects: input.objects }, input, input.now))
    .find(({ name }) => name === 'web');
}

const RUNNING = [machine(JOINED), node()];
const DAY = 24 * 60;
const expiringIn = (days: number) => [
  machine(JOINED, { status: { certificatesExpiryDate: ago(-days * DAY) } }),
  node(),
];
const atVersion = (version: string) => group({ spec: { template: { spec: { version } } } });

function range(min: number, max: number) {
  const prefix = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
  return group({
    metadata: { annotations: { [`${prefix}-min-size`]: `${min}`, [`${prefix}-max-size`]: `${max}` } },
  });
}

function controlPlaneAt(version: string) {
  const ref = { apiGroup: 'controlplane.cluster.x-k8s.io', kind: 'KubeadmControlPlane', name: 'cp' };
  return [
    core('Cluster', 'prod', { spec: { controlPlaneRef: ref } }),
    object(`${ref.apiGroup}/v1beta2`, ref.kind, ref.name, { spec: { version } }),
  ];
}

const healthCheck = (limit: number) =>
  core('MachineHealthCheck', 'web', {
    spec: {
      clusterName: 'prod',
      selector: { matchLabels: { 'cluster.x-k8s.io/deployment-name': 'web' } },
      remediation: { triggerIf: { unhealthyLessThanOrEqualTo: limit } },
    },
    status: {
      expectedMachines: 5,
      currentHealthy: 2,
      conditions: [condition('RemediationAllowed', 'False')],
    },
  });

test.each([
  {
    kind: 'ProgressDeadlineExceeded',
    severity: 'error',
    params: { stalledForMs: 600 * 60_000 },
    message: 'ProgressDeadlineExceeded: no machine has made progress for 10 h.',
    raisedBy: [machine()],
    notBy: [machine({ metadata: { creationTimestamp: ago(1) } })],
  },
  {
    kind: 'RepairSuspended',
    severity: 'error',
    params: { unhealthy: 3, limit: 2, range: null, unhealthyNames: [] },
    message: 'Repair is suspended because 3 unhealthy exceeds the limit of 2.',
    raisedBy: [...RUNNING, healthCheck(2)],
    notBy: [...RUNNING, healthCheck(3)],
  },
  {
    kind: 'CertificatesExpiring',
    severity: 'warning',
    params: { leftMs: -DAY * 60_000 },
    message: 'Certificates have expired. Replacing the machines renews them.',
    raisedBy: expiringIn(-1),
    notBy: expiringIn(31),
  },
  {
    kind: 'InvalidRange',
    severity: 'error',
    params: {},
    message: expect.stringContaining('The autoscaling range is invalid'),
    raisedBy: [...RUNNING, range(2, 1)],
    notBy: [...RUNNING, range(1, 1)],
  },
  {
    kind: 'BehindControlPlane',
    severity: 'warning',
    params: { controlPlaneVersion: 'v1.34.3', minorBehind: true },
    message: expect.stringMatching(/upgrade to v1.34.3.* With kubeadm/),
    raisedBy: [...RUNNING, atVersion('v1.33.1'), ...controlPlaneAt('v1.34.3')],
    notBy: [...RUNNING, atVersion('v1.34.3'), ...controlPlaneAt('v1.34.3')],
  },
  {
    kind: 'ImageVersion',
    severity: 'warning',
    params: {
      warning: expect.objectContaining({ kind: 'image/other-version' }),
      version: 'v1.34.3',
      isBehind: false,
    },
    message:
      'The name kube-v1.33.1 shows Kubernetes v1.33.1, but the group runs v1.34.3. Next step: choose the image for v1.34.3.',
    raisedBy: [...RUNNING, atVersion('v1.34.3'), template('web', { template: 'kube-v1.33.1' })],
    notBy: [...RUNNING, atVersion('v1.34.3'), template('web', { template: 'kube-v1.34.3' })],
  },
  {
    kind: 'OutsideRange',
    severity: 'info',
    params: { replicas: 1, min: 2, max: 3, topology: false },
    message: expect.stringContaining('The current count, 1, lies outside the range 2–3.'),
    raisedBy: [...RUNNING, range(2, 3)],
    notBy: [...RUNNING, range(1, 3)],
  },
])('a group gets the notice $kind, and its neighbour gets none', ({ raisedBy, notBy, ...notice }) => {
  const subjects = [{ kind: 'MachineDeployment', namespace: 'fleet', name: 'web' }];
  expect(rowOf(raisedBy)?.notices).toEqual([{ ...notice, subjects }]);
  expect(rowOf(notBy)?.notices).toEqual([]);
});

test.each([
  ['scaling-up', 'Scaling up', group({ spec: { replicas: 2 } })],
  ['scaling-down', 'Scaling down', group({ spec: { replicas: 0 } })],
  ['updating', 'Updating', group({ status: { conditions: [condition('RollingOut', 'True')] } })],
  [
    'outdated',
    'Outdated',
    group({
      spec: { rollout: { strategy: { type: 'OnDelete' } } },
      status: { conditions: [condition('RollingOut', 'True')] },
    }),
  ],
  ['deleting', 'Deleting', group({ metadata: { deletionTimestamp: ago(1) } })],
  [null, null, group()],
])('the activity %s is worded as %s', (activityKind, activity, web) => {
  expect(rowOf([web, ...RUNNING])).toMatchObject({ activityKind, activity });
});

test('a group that is behind, and has the newer image already, is given one next step', () => {
  const objects = [atVersion('v1.33.1'), template('web', { template: 'kube-v1.34.3' })];
  const { notices } = rowOf([...RUNNING, ...objects, ...controlPlaneAt('v1.34.3')]);
  expect(notices.map(({ kind, message }) => [kind, message.includes('Next step')])).toEqual([
    ['BehindControlPlane', true],
    ['ImageVersion', false],
  ]);
});
