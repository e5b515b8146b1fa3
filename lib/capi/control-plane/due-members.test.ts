import { expect, test } from 'vitest';
import { groupsOf } from '@/lib/capi/group';
import { toMachine } from '@/lib/capi/machine';
import { ago, condition, core, object } from '@/testing/diagnosis';
import { dueMembers } from './due-members';

const NOW = Date.parse(ago(0));
const DAY_IN_MINUTES = 24 * 60;
const API = 'cluster.x-k8s.io/v1beta2';
const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const PHASE = { nodeRegistration: { name: 'local' } };
const FLAGGED = { nodeRegistration: { name: 'local', kubeletExtraArgs: [{ name: 'v', value: '4' }] } };
const config = (fields: object) => ({ kubeadmConfigSpec: fields });

interface Member {
  name: string;
  config: object;
  template?: string;
  outdated?: boolean;
  certificateDays?: number;
}

/** The controller adds to each machine's copy. */
const added = { format: 'cloud-config', clusterConfiguration: { controlPlaneEndpoint: 'api:6443' } };
const joined = (name: string, more: Partial<Member> = {}): Member => ({
  name,
  config: {
    ...added,
    joinConfiguration: { ...PHASE, controlPlane: {}, discovery: { bootstrapToken: { token: 't' } } },
  },
  ...more,
});
const MEMBERS = [
  { name: 'first', config: { ...added, initConfiguration: PHASE }, certificateDays: 20 },
  joined('second', { certificateDays: 200 }),
];

function objectsOf({ name, config: spec, template = 'small', outdated, certificateDays = 365 }: Member) {
  return [
    core('Machine', name, {
      metadata: { labels: { 'cluster.x-k8s.io/control-plane': '' } },
      spec: {
        version: 'v1.34.0',
        infrastructureRef: { apiGroup: INFRASTRUCTURE, kind: 'VSphereMachine', name },
        bootstrap: { configRef: { apiGroup: 'bootstrap.cluster.x-k8s.io', kind: 'KubeadmConfig', name } },
      },
      status: {
        certificatesExpiryDate: ago(-certificateDays * DAY_IN_MINUTES),
        conditions: [condition('UpToDate', outdated ? 'False' : 'True')],
      },
    }),
    object(`bootstrap.${API}`, 'KubeadmConfig', name, { spec }),
    object(`infrastructure.${API}`, 'VSphereMachine', name, {
      metadata: { annotations: { 'cluster.x-k8s.io/cloned-from-name': template } },
    }),
  ];
}

const templateNamed = (name: string) => ({
  machineTemplate: {
    spec: { infrastructureRef: { apiGroup: INFRASTRUCTURE, kind: 'VSphereMachineTemplate', name } },
  },
});

function due(edit: object, { today = {}, members = MEMBERS, readable = true } = {}) {
  const controlPlaneRef = {
    apiGroup: 'controlplane.cluster.x-k8s.io',
    kind: 'KubeadmControlPlane',
    name: 'plane',
  };
  const cluster = core('Cluster', 'prod', { spec: { controlPlaneRef } });
  const sources = members.flatMap(objectsOf);
  const base = {
    version: 'v1.34.0',
    ...templateNamed('small'),
    ...config({ initConfiguration: PHASE, joinConfiguration: PHASE }),
  };
  const [before, after] = [today, edit].map((spec) => {
    const objects = [
      cluster,
      object(`controlplane.${API}`, 'KubeadmControlPlane', 'plane', { spec: base }, { spec }),
      ...(readable ? sources : []),
    ];
    return { group: groupsOf(cluster, objects)[0], objects };
  });
  const machines = sources.filter(({ kind }) => kind === 'Machine').map(toMachine);
  return dueMembers(before, after, machines, NOW)?.map(({ name }) => name) ?? [];
}

test.each<[string, object, string[]]>([
  ['the version', { version: 'v1.34.1' }, ['first', 'second']],
  ['the machine template', templateNamed('large'), ['first', 'second']],
  ['a file', config({ files: [{ path: '/etc/motd' }] }), ['first', 'second']],
  ['both phases', config({ initConfiguration: FLAGGED, joinConfiguration: FLAGGED }), ['first', 'second']],
  ['the join settings', config({ joinConfiguration: FLAGGED }), ['second']],
  ['the init settings', config({ initConfiguration: FLAGGED }), []],
  ['DNS', config({ clusterConfiguration: { dns: { imageTag: 'v1.12.0' } } }), []],
  ['join discovery', config({ joinConfiguration: { discovery: { tlsBootstrapToken: 'a' } } }), []],
  [
    'the health check timeout',
    config({ joinConfiguration: { timeouts: { controlPlaneComponentHealthCheckSeconds: 9 } } }),
    [],
  ],
  ['a default that is spelled out', config({ format: 'cloud-config', preKubeadmCommands: [] }), []],
  ['the days before certificates expire', { rollout: { before: { certificatesExpiryDays: 30 } } }, ['first']],
])('an edit of %s', (_, edit, replaced) => {
  expect(due(edit)).toEqual(replaced);
});

test('undoing an edit in mid-rollout spares the machines that were not replaced yet', () => {
  const members = [joined('old', { outdated: true }), joined('new', { template: 'large' })];
  expect(due({}, { today: templateNamed('large'), members })).toEqual(['new']);
});

test('where the machines cannot be compared, the outdated ones count as replaced', () => {
  const members = [joined('old', { outdated: true }), joined('new', { template: 'large' })];
  expect(due({}, { today: templateNamed('large'), members, readable: false })).toEqual(['old', 'new']);
});
