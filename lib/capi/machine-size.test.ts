import { describe, expect, test } from 'vitest';
import type { Fields } from '@/lib/base/path';
import { toNode } from '@/lib/kube/node';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { describeSize } from '@/lib/providers';
import { groupsOf } from './group';
import { toMachine } from './machine';
import { machineSize, machineSizeAfter } from './machine-size';

const GIB = 2 ** 30;
const CORE = 'cluster.x-k8s.io/v1beta2';
const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const namespace = 'fleet';
const cluster = { apiVersion: CORE, kind: 'Cluster', metadata: { namespace, name: 'prod' } };

function template(prefix: string, name: string, spec: Fields, capacity?: Fields, generation = 1) {
  return {
    apiVersion: `${INFRASTRUCTURE}/v1beta1`,
    kind: `${prefix}MachineTemplate`,
    metadata: { namespace, name, generation },
    spec: { template: { spec } },
    status: { capacity },
  };
}

const pointingAt = ({ kind, metadata }: KubeObject) => ({
  template: { spec: { infrastructureRef: { apiGroup: INFRASTRUCTURE, kind, name: metadata.name } } },
});

const annotated = (cpu: number, memory: number): StringMap => ({
  'capacity.cluster-autoscaler.kubernetes.io/cpu': `${cpu}`,
  'capacity.cluster-autoscaler.kubernetes.io/memory': `${memory}Gi`,
});

function scopeOf(current: KubeObject, annotations: StringMap = {}, others: KubeObject[] = [], status = {}) {
  const deployment = {
    apiVersion: CORE,
    kind: 'MachineDeployment',
    metadata: { namespace, name: 'web', uid: 'web', generation: 2, annotations },
    spec: { clusterName: 'prod', ...pointingAt(current) },
    status,
  };
  const objects = [cluster, deployment, current, ...others];
  return { group: groupsOf(cluster, objects)[0], objects };
}

const ownedBy = (kind: string, name: string) => [
  { apiVersion: CORE, kind, name, uid: name, controller: true },
];

const machineSet = (of: KubeObject) => ({
  apiVersion: CORE,
  kind: 'MachineSet',
  metadata: { namespace, name: of.metadata.name, ownerReferences: ownedBy('MachineDeployment', 'web') },
  spec: pointingAt(of),
});

function member(cpu: number, memory: number, { outdated = false, set = 'unread', labels = {} } = {}) {
  const capacity = { cpu: `${cpu}`, memory: `${memory}Gi` };
  return {
    machine: toMachine({
      apiVersion: CORE,
      kind: 'Machine',
      metadata: { namespace, name: 'web-1', ownerReferences: ownedBy('MachineSet', set) },
      status: { conditions: [{ type: 'UpToDate', status: outdated ? 'False' : 'True' }] },
    }),
    node: toNode({
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: 'web-1', labels },
      status: { capacity, allocatable: capacity },
    }),
  };
}

const acme = template('Acme', 'old', { ram: 64 });
const azure = template('Azure', 'old', { vmSize: 'D4', osDisk: {} }, { cpu: '4', memory: '16Gi' });
const proxmox = template('Proxmox', 'old', { numSockets: 2, numCores: 2, memoryMiB: 16384, templateID: 100 });
const edited = ({ kind, spec, status }: typeof acme, fields: Fields) => ({
  ...template(kind.replace('MachineTemplate', ''), 'new', { ...spec.template.spec, ...fields }),
  // As in a manifest that was copied from the old template.
  status,
});

describe('the size of today', () => {
  test.each([
    ['the definition before all else', scopeOf(proxmox, annotated(1, 1)), [member(2, 2)], '4 vCPU · 16 GiB'],
    ["the template's status", scopeOf(azure, annotated(1, 1)), [], 'D4 · 4 vCPU · 16 GiB'],
    ['its nodes before annotations', scopeOf(acme, annotated(1, 1)), [member(8, 64)], '8 vCPU · 64 GiB'],
    ['the smallest of its nodes', scopeOf(acme), [member(8, 64), member(4, 32)], '4 vCPU · 32 GiB'],
    ['annotations, in a group without nodes', scopeOf(acme, annotated(2, 8)), [], '2 vCPU · 8 GiB'],
    [
      'annotations that differ from the outdated nodes',
      scopeOf(acme, annotated(8, 2)),
      [member(8, 64, { outdated: true })],
      '8 vCPU · 2 GiB',
    ],
    [
      "a node's instance type",
      scopeOf(acme),
      [member(2, 8, { labels: { 'node.kubernetes.io/instance-type': 'g-2' } })],
      'g-2 · 2 vCPU · 8 GiB',
    ],
    ['a usual field for the name', scopeOf(template('GCP', 'a', { instanceType: 'n2-4' })), [], 'n2-4'],
  ])('comes from %s', (_, scope, members, size) => {
    expect(describeSize(machineSize(scope, members))).toBe(size);
  });

  test.each([
    ['outdated nodes', scopeOf(acme), [member(8, 64, { outdated: true })]],
    [
      'annotations that fit the outdated nodes',
      scopeOf(acme, annotated(8, 64)),
      [member(8, 62, { outdated: true })],
    ],
    [
      'nodes whose marks are behind an edit',
      scopeOf(acme, {}, [], { observedGeneration: 1 }),
      [member(8, 64)],
    ],
    [
      'nodes of a template that was edited in place',
      scopeOf(template('Acme', 'a', {}, {}, 2)),
      [member(8, 64)],
    ],
    [
      'nodes whose MachineSet has another template',
      scopeOf(edited(acme, { ram: 2 }), {}, [machineSet(acme)]),
      [member(8, 64, { set: 'old' })],
    ],
  ])('does not come from %s', (_, scope, members) => {
    expect(machineSize(scope, members)).toEqual({});
  });
});

describe('the size after a change', () => {
  const hetzner = template('HCloud', 'old', { type: 'cpx32', imageName: 'a' });
  const socketless = template('Proxmox', 'old', { numCores: 2, memoryMiB: 16384, templateID: 100 });
  const namesake = template('Proxmox', 'old', { hardware: { cpu: 4, memory: 16384 } });
  const shturval = template('Shturval', 'old', { hostSelector: { matchLabels: { role: 'worker' } } });

  test.each([
    ['Proxmox gets less memory', proxmox, { memoryMiB: 2048 }, '4 vCPU · 2 GiB'],
    [
      'only the memory changes, and nodes tell the sockets',
      socketless,
      { memoryMiB: 2048 },
      '4 vCPU · 2 GiB',
    ],
    ['the image that sets the sockets changes', socketless, { templateID: 101 }, '16 GiB'],
    ['a field of a namesake provider changes', namesake, { hardware: { cpu: 4, memory: 2048 } }, undefined],
    ['any field of an unknown provider changes', acme, { ram: 2 }, undefined],
    ['a named size changes', azure, { vmSize: 'B1' }, 'B1'],
    ['a named size with a status stays', azure, { sshPublicKey: 'k' }, 'D4 · 4 vCPU · 16 GiB'],
    ['a named size with nodes stays', hetzner, { imageName: 'b' }, 'cpx32 · 4 vCPU · 16 GiB'],
    [
      'other hosts are selected',
      shturval,
      { hostSelector: { matchLabels: { role: 'worker', rack: 'b' } } },
      'worker',
    ],
  ])('when %s, whatever the old annotations say', (_, old, fields, size) => {
    const [before, after] = [old, edited(old, fields)].map((each) => scopeOf(each, annotated(4, 16)));
    expect(describeSize(machineSizeAfter({ before, after, members: [member(4, 16)] }))).toBe(size);
  });

  const before = scopeOf(acme, annotated(8, 64));
  const small = edited(acme, { ram: 2 });
  const stated = { cpus: 1, memoryBytes: 2 * GIB };

  test("is the operator's answer, unless the template tells it", () => {
    expect(machineSizeAfter({ before, after: scopeOf(small), stated })).toEqual(stated);
    expect(machineSizeAfter({ before, after: scopeOf(proxmox), stated })).toMatchObject({ cpus: 4 });
  });

  test('is that of annotations which the same change rewrites', () => {
    expect(machineSizeAfter({ before, after: scopeOf(small, annotated(1, 2)) })).toEqual(stated);
  });

  test('is that of the nodes that are left from the template which a roll back restores', () => {
    const others = [acme, machineSet(acme), machineSet(small)];
    const members = [member(1, 2, { set: 'new' }), member(8, 64, { set: 'old', outdated: true })];
    const size = machineSizeAfter({ before: scopeOf(small, {}, others), after: scopeOf(acme), members });
    expect(describeSize(size)).toBe('8 vCPU · 64 GiB');
  });

  test('is that in the status of a template which exists already', () => {
    const size = machineSizeAfter({ before: scopeOf(acme, {}, [azure]), after: scopeOf(azure) });
    expect(describeSize(size)).toBe('D4 · 4 vCPU · 16 GiB');
  });
});
