import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { toPod } from '@/lib/kube/pod';
import { decodeList, decodeStatus, PROTOBUF } from '@/server/kube/protobuf';
import { openConsole } from '@/testing/console';
import { podCase, podOf } from '@/testing/pod-cases';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';
import { POD_MESSAGE } from './pod-message';

const namespace = unique('protobuf');
const PODS = `/api/v1/namespaces/${namespace}/pods`;
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

const requirement = { key: 'disk', operator: 'In', values: ['ssd', ''] };
const selector = { matchLabels: { app: 'web', empty: '' }, matchExpressions: [requirement] };
const nodeTerm = {
  matchExpressions: [requirement],
  matchFields: [{ key: 'metadata.name', operator: 'NotIn', values: ['node-1'] }],
};
const podTerms = [
  { topologyKey: 'zone', labelSelector: selector, namespaces: ['shop'], namespaceSelector: {} },
  { topologyKey: 'rack', labelSelector: {}, matchLabelKeys: ['tier'], mismatchLabelKeys: ['team'] },
];
const podRules = {
  [REQUIRED]: podTerms,
  preferredDuringSchedulingIgnoredDuringExecution: podTerms.map((podAffinityTerm) => ({
    weight: 7,
    podAffinityTerm,
  })),
};
const requests = (cpu) => ({ requests: { cpu, memory: '1Gi' } });
const container = (name, fields) => ({ name, image: 'app:1', ...fields });
const lastState = {
  terminated: { exitCode: -1, signal: 9, message: 'Убит', finishedAt: '2001-06-01T00:00:00Z' },
};
const volumeClaimTemplate = {
  metadata: { annotations: { note: 'größer' } },
  spec: {
    accessModes: ['ReadWriteOnce'],
    storageClassName: '',
    volumeMode: 'Block',
    volumeAttributesClassName: 'gold',
    selector,
    resources: { requests: { storage: '5Gi' } },
  },
};

/** It has something of all that `toPod` reads. */
const FULL = {
  pod: {
    metadata: {
      name: 'full',
      labels: { tier: 'front', team: 'a' },
      finalizers: ['example.com/held'],
      ownerReferences: [
        { apiVersion: 'example.com/v1', kind: 'App', name: 'web', uid: 'u', controller: true },
      ],
    },
    spec: {
      schedulerName: 'nobody',
      hostNetwork: true,
      nodeSelector: { pool: 'web' },
      priorityClassName: 'system-cluster-critical',
      resources: { requests: { cpu: '4' } },
      schedulingGates: [{ name: 'example.com/gate' }],
      resourceClaims: [{ name: 'gpu', resourceClaimName: 'gpu' }],
      tolerations: [
        { key: 'a', value: 'b', effect: 'NoExecute', tolerationSeconds: 0 },
        { key: 'c', operator: 'Exists' },
      ],
      affinity: {
        nodeAffinity: {
          [REQUIRED]: { nodeSelectorTerms: [nodeTerm, {}] },
          preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 5, preference: nodeTerm }],
        },
        podAffinity: podRules,
        podAntiAffinity: podRules,
      },
      topologySpreadConstraints: [
        {
          topologyKey: 'zone',
          maxSkew: 2,
          minDomains: 3,
          whenUnsatisfiable: 'DoNotSchedule',
          labelSelector: selector,
          matchLabelKeys: ['tier'],
          nodeAffinityPolicy: 'Ignore',
          nodeTaintsPolicy: 'Honor',
        },
      ],
      volumes: [
        { name: 'host', hostPath: { path: '/data', type: 'Directory' } },
        { name: 'shown', hostPath: { path: '/etc' } },
        { name: 'scratch', emptyDir: {} },
        { name: 'claimed', persistentVolumeClaim: { claimName: 'data' } },
        { name: 'own', ephemeral: { volumeClaimTemplate } },
      ],
      initContainers: [container('proxy', { restartPolicy: 'Always', resources: requests('100m') })],
      containers: [
        container('app', {
          resources: requests('1500m'),
          ports: [{ containerPort: 53, protocol: 'UDP', hostIP: '10.0.0.1' }],
          volumeMounts: [
            { name: 'host', mountPath: '/data' },
            { name: 'shown', mountPath: '/shown', readOnly: true },
          ],
        }),
      ],
    },
  },
  status: {
    startTime: '2001-01-01T00:00:00Z',
    conditions: [
      { type: 'PodScheduled', status: 'False', message: 'No node fits.' },
      { type: 'PodResizePending', status: 'True', reason: 'Deferred' },
    ],
    initContainerStatuses: [container('proxy', { started: true, state: { running: {} } })],
    containerStatuses: [
      container('app', {
        restartCount: 300,
        state: { waiting: { reason: 'CrashLoopBackOff', message: 'It waits.' } },
        lastState,
        resources: requests('2'),
        allocatedResources: { memory: '3Gi' },
      }),
    ],
  },
};

const DISKS = {
  awsElasticBlockStore: { volumeID: 'a' },
  azureDisk: { diskName: 'a', diskURI: 'https://disks.example/a' },
  cinder: { volumeID: 'a' },
  gcePersistentDisk: { pdName: 'a' },
  iscsi: { targetPortal: 'a:3260', iqn: 'iqn.2001-04.com.example:a', lun: 0 },
  portworxVolume: { volumeID: 'a' },
  rbd: { monitors: ['a'], image: 'a' },
};

const withDisk = ([source, disk]) => ({
  pod: {
    metadata: { name: source.toLowerCase() },
    spec: {
      schedulerName: 'nobody',
      containers: [container('app')],
      volumes: [{ name: 'disk', [source]: disk }],
    },
  },
  status: {},
});

beforeAll(async () => {
  const sandbox = await sharedSandbox();
  const { workload } = sandbox;
  await workload.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  const generated = fc
    .sample(podCase, { seed: 7, numRuns: 40 })
    .map((each, index) => podOf(`generated-${index}`, { ...each, deleted: false }));
  await Promise.all(
    [FULL, ...Object.entries(DISKS).map(withDisk), ...generated].map(async ({ pod, status }) => {
      await workload.raw('POST', PODS, pod);
      await workload.raw('PATCH', `${PODS}/${pod.metadata.name}/status`, { status });
    }),
  );
  await workload.raw('DELETE', `${PODS}/full`);
  return async () => {
    await workload.raw('PATCH', `${PODS}/full`, { metadata: { finalizers: null } });
    await workload.raw('DELETE', PODS);
    await workload.delete('v1', 'Namespace', namespace);
  };
});

async function request(path, accept, query) {
  const sandbox = await sharedSandbox();
  const { session } = openConsole(sandbox);
  const api = session.fleet.workload(sandbox.cluster).api.as(session.caller);
  return (await api.request({ method: 'GET', path, query, headers: { accept } })).body;
}

test('every pod of the sandbox is the same from protobuf as from JSON', async () => {
  const json = await request('/api/v1/pods', 'application/json');
  const { resourceVersion } = json.metadata;
  const bytes = await request('/api/v1/pods', PROTOBUF, { resourceVersion, resourceVersionMatch: 'Exact' });
  const decoded = decodeList(bytes, POD_MESSAGE);
  expect(decoded.metadata).toEqual({ resourceVersion });
  expect(decoded.items.map(toPod)).toEqual(json.items.map(toPod));
  expect(() => decodeList(bytes.subarray(0, 5_000), POD_MESSAGE)).toThrow();
});

test('a refusal in protobuf keeps its words', async () => {
  await expect(request(`${PODS}/missing`, PROTOBUF)).rejects.toMatchObject({
    message: expect.stringContaining('"missing" not found'),
    details: { reason: 'NotFound' },
  });
  expect(decodeStatus(Buffer.from('Bad gateway'))).toBeNull();
});

test('the message has every field that a pod is asked for', async () => {
  const missing = new Set();
  const fieldsOf = (message) =>
    Object.values(message).flatMap((field) => (field.shape === 'inline' ? fieldsOf(field.value) : field));
  function watched(object, message) {
    const fieldFor = (name) =>
      fieldsOf(message).find((field) => field.name === name) ?? void missing.add(name);
    return new Proxy(object, {
      getOwnPropertyDescriptor: (target, name) => (
        fieldFor(name),
        Reflect.getOwnPropertyDescriptor(target, name)
      ),
      get(target, name) {
        const [{ value, shape } = {}, found] = [fieldFor(name), target[name]];
        if (!found || typeof value !== 'object' || shape === 'map') return found;
        return shape === 'list' ? found.map((each) => watched(each, value)) : watched(found, value);
      },
    });
  }
  for (const pod of (await request(PODS, 'application/json')).items) toPod(watched(pod, POD_MESSAGE));
  // A pod does not keep the first, and a spread constraint cannot have the second.
  expect([...missing].sort()).toEqual(['lastTransitionTime', 'mismatchLabelKeys']);
});
