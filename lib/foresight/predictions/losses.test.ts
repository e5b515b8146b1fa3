import { SKIP_DRAIN } from '@/lib/capi/deletion';
import {
  changeWeb,
  DRAIN,
  GOLD,
  LOCAL_DATA,
  NO_EXECUTE,
  NO_SCHEDULE,
  SCALE_DOWN,
  TIED_WEB,
  TOLERANT,
} from '@/testing/foresight/samples';
import { testPredictions } from '@/testing/foresight/tables';

const api = { name: 'api', on: ['web-1'] };
const pod = { namespace: 'shop', name: 'api-0', node: 'web-1', ofDaemonSet: false };
const deleted = { kind: 'deleted' as const, severity: 'danger' as const, subjects: ['Deployment/shop/api'] };
const message = '1 pod is deleted at once, whatever disruption budgets say: shop/api-0.';
const patient = { tolerations: [{ key: 'dedicated', operator: 'Exists', tolerationSeconds: 300 }] };
const skipsDrain = { template: { metadata: { annotations: { [SKIP_DRAIN]: '' } } } };

testPredictions([
  {
    ...deleted,
    when: 'a pod does not tolerate a new NoExecute taint',
    scenario: { workloads: [api], change: changeWeb({ taints: [NO_EXECUTE] }) },
    params: { pods: [{ ...pod, cause: { kind: 'taint-not-tolerated', taint: NO_EXECUTE } }], atOnce: true },
    text: {
      message,
      details: ['shop/api-0 on web-1: does not tolerate dedicated=batch:NoExecute'],
      subjects: ['shop/api-0'],
      loss: '1 pod is deleted at once',
    },
    unless: 'the taint is NoSchedule',
    neighbour: { change: changeWeb({ taints: [NO_SCHEDULE] }) },
  },
  {
    ...deleted,
    when: 'a pod tolerates the taint only for a time',
    scenario: {
      workloads: [{ ...api, podSpec: patient }],
      change: { nodes: { 'web-1': { spec: { taints: [NO_EXECUTE] } } } },
    },
    params: {
      pods: [{ ...pod, cause: { kind: 'toleration-expires', taint: NO_EXECUTE, seconds: 300 } }],
      atOnce: false,
    },
    text: {
      message: '1 pod is deleted, whatever disruption budgets say: shop/api-0.',
      details: ['shop/api-0 on web-1: tolerates dedicated=batch:NoExecute for 5 min'],
    },
    unless: 'it tolerates the taint for ever',
    neighbour: { workloads: [{ ...api, podSpec: TOLERANT }] },
  },
  {
    ...deleted,
    when: 'a Node is deleted',
    scenario: { workloads: [api], change: { deletes: ['Node/web-1'] } },
    params: { pods: [{ ...pod, cause: { kind: 'node-not-drained' } }] },
    text: { message, details: ['shop/api-0 on web-1: web-1 is not drained'] },
    unless: 'its Machine is deleted, which drains it',
    neighbour: { change: { deletes: ['Machine/web-1'] } },
  },
  {
    ...deleted,
    when: 'Cluster API may remove the machine of a group that skips drains',
    scenario: {
      groups: [{ ...TIED_WEB, spec: { ...TIED_WEB.spec, ...skipsDrain } }],
      workloads: [api],
      change: SCALE_DOWN,
    },
    params: { certain: false },
    text: { message: '1 pod may be deleted at once, whatever disruption budgets say: shop/api-0.' },
    unless: 'the group drains its machines',
    neighbour: { groups: [TIED_WEB] },
  },
  {
    ...deleted,
    when: "a pod's label makes Cluster API skip it",
    scenario: { workloads: [{ ...api, labels: { 'cluster.x-k8s.io/drain': 'skip' } }], change: SCALE_DOWN },
    params: { pods: [{ ...pod, cause: { kind: 'skips-drain' } }] },
    text: { message, details: ['shop/api-0 on web-1: its label cluster.x-k8s.io/drain skips the drain'] },
    unless: 'the node is only drained',
    neighbour: { change: DRAIN },
  },
  {
    ...deleted,
    when: 'the change deletes the pod itself',
    scenario: { workloads: [api], change: { deletes: ['Pod/api-0'] } },
    params: { pods: [{ ...pod, cause: { kind: 'requested' } }] },
    text: { message, details: ['shop/api-0 on web-1'] },
    unless: 'that pod has finished',
    neighbour: { workloads: [{ ...api, phase: 'Succeeded' }] },
  },
  {
    ...deleted,
    when: 'a DaemonSet selects a label that is removed',
    scenario: {
      groups: [{ name: 'web', labels: GOLD }],
      workloads: [
        { name: 'agent', kind: 'DaemonSet', on: ['web-1', 'web-2'], podSpec: { nodeSelector: GOLD } },
      ],
      change: changeWeb({ labels: {} }),
    },
    subjects: ['DaemonSet/shop/agent'],
    text: {
      message:
        '2 pods are deleted at once, DaemonSet pods included, whatever disruption budgets say: shop/agent-0 and shop/agent-1.',
      details: [
        'shop/agent-0 on web-1 (DaemonSet): its DaemonSet no longer selects the node',
        'shop/agent-1 on web-2 (DaemonSet): its DaemonSet no longer selects the node',
      ],
    },
    unless: 'it selects every node',
    neighbour: { workloads: [{ name: 'agent', kind: 'DaemonSet', on: ['web-1', 'web-2'] }] },
  },
  {
    kind: 'not-recreated',
    when: 'a pod without a controller is evicted',
    scenario: { workloads: [{ ...api, kind: 'Pod' }], change: DRAIN },
    severity: 'danger',
    subjects: ['Pod/shop/api-0'],
    params: { certain: true },
    text: {
      message: '1 pod is gone for good, as nothing will re-create it: shop/api-0.',
      details: ['shop/api-0 on web-1'],
    },
    unless: 'the pod has a controller',
    neighbour: { workloads: [api] },
  },
  {
    kind: 'not-recreated',
    when: 'such pods are on machines that may go',
    scenario: {
      groups: [TIED_WEB],
      workloads: [{ ...api, kind: 'Pod', on: ['web-1', 'web-2'] }],
      change: SCALE_DOWN,
    },
    severity: 'danger',
    subjects: ['Pod/shop/api-0', 'Pod/shop/api-1'],
    params: { certain: false },
    text: {
      message: '2 pods may be gone for good, as nothing will re-create them: shop/api-0 and shop/api-1.',
    },
    unless: 'the drain spares the pod',
    neighbour: { change: { drains: [{ node: 'web-1', how: 'drain', spares: ['Pod-shop-api-0'] }] } },
  },
  {
    kind: 'local-data',
    when: 'pods with an emptyDir are evicted',
    scenario: {
      workloads: [{ ...api, on: ['web-1', 'web-1', 'web-2'], podSpec: LOCAL_DATA }],
      change: DRAIN,
    },
    severity: 'danger',
    subjects: ['Deployment/shop/api'],
    params: { certain: true },
    text: {
      message: '2 pods lose their local data (emptyDir): shop/api-0 and shop/api-1.',
      subjects: ['shop/api-0', 'shop/api-1'],
      loss: '2 pods lose their local data',
    },
    unless: 'the pod belongs to a DaemonSet, which a drain leaves',
    neighbour: { workloads: [{ ...api, kind: 'DaemonSet', podSpec: LOCAL_DATA }] },
  },
  {
    kind: 'local-data',
    when: 'such a pod is on a machine that may go',
    scenario: {
      groups: [TIED_WEB],
      workloads: [{ ...api, on: ['web-2'], podSpec: LOCAL_DATA }],
      change: SCALE_DOWN,
    },
    severity: 'danger',
    subjects: ['Deployment/shop/api'],
    params: { certain: false },
    text: { message: '1 pod may lose local data (emptyDir): shop/api-0.' },
    unless: 'it is known that another machine goes',
    neighbour: { groups: [{ name: 'web' }] },
  },
]);
