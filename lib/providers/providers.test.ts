import { describe, expect, it } from 'vitest';
import { type Fields, formatPath, withValue } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { PROVIDER_FIXTURES } from '@/testing/provider-fixtures';
import { templateSchemas } from '@/testing/provider-values';
import { hasUpstream } from '@/testing/upstream';
import {
  checkTemplateSpec,
  describeSize,
  describeTemplateField,
  imagePath,
  providerName,
  summariseTemplate,
  templateNameLimit,
  templateWarnings,
} from '.';
import { parameterControl } from './form/control';
import { nodeAt, readField, rootNode } from './form/node';
import { describeMatchingHosts } from './hosts';
import { keyParameters } from './parameters';
import { INFRASTRUCTURE_GROUP as group, providerOf } from './registry';
import { describeTemplateWarning } from './wording';

const GiB = 2 ** 30;
const kindOf = (prefix: string) => ({ group, kind: `${prefix}MachineTemplate` });
const summarise = (prefix: string, spec: Fields, capacity?: Fields, apiGroup = group) =>
  summariseTemplate({
    apiVersion: `${apiGroup}/v1beta1`,
    kind: kindOf(prefix).kind,
    metadata: { name: 'web' },
    spec: { template: { spec } },
    status: { capacity },
  });

describe.each(PROVIDER_FIXTURES)('$name', ({ name, kind, schema, spec, edit }) => {
  const parameters = keyParameters(kind, schema, spec);

  it('is named, has all its key parameters, and accepts its sample', () => {
    expect(providerName(kind.kind)).toBe(name);
    expect(parameters).toHaveLength(providerOf(kind)?.parameters.length ?? 0);
    expect(checkTemplateSpec(kind, spec, schema)).toEqual([]);
  });

  it('stores the sample edit', () => {
    const parameter = parameters.find(({ label }) => label === edit.label);
    const node = nodeAt(rootNode(schema, spec, spec), parameter?.path ?? [edit.label]);
    const { codec } = parameterControl(parameter ?? {}, node);
    expect(node.write(readField(node, codec, edit.text).value)).toEqual(
      withValue(spec, edit.path, edit.value),
    );
  });
});

describe('key parameters', () => {
  it('are only those that the live schema declares', () => {
    const schema: Schema = {
      type: 'object',
      'x-kubernetes-preserve-unknown-fields': true,
      properties: { memoryMib: { type: 'integer' }, bootDisk: { type: 'object' } },
    };
    expect(keyParameters(kindOf('Basis'), schema, {}).map(({ path }) => path)).toEqual([['memoryMib']]);
  });

  it.skipIf(!hasUpstream)('follow the version and the form in use', () => {
    const find = (version: string) =>
      templateSchemas().find(({ title }) => title === `openstack-next OpenStackMachineTemplate ${version}`)
        .schema;
    const flavor = (version: string, spec: Fields) =>
      keyParameters(kindOf('OpenStack'), find(version), spec)[0].path;
    expect(flavor('v1beta1', {})).toEqual(['flavor']);
    expect(flavor('v1beta1', { flavorID: '3' })).toEqual(['flavorID']);
    expect(flavor('v1beta2', {})).toEqual(['flavor', 'filter', 'name']);
    expect(imagePath(kindOf('OpenStack'), find('v1beta2'), { image: { id: 'x' } })).toEqual(['image', 'id']);
  });
});

describe('summaries', () => {
  it('multiply cores, sockets and threads', () => {
    expect(
      describeSize(summarise('OVirt', { cpu: { cores: 2, sockets: 3 }, memory: { sizemb: 16384 } })),
    ).toBe('6 vCPU · 16 GiB');
  });

  it.each([
    ['Proxmox', { numSockets: 2, numCores: 4, memoryMiB: 2048, templateID: 100 }, '8 vCPU · 2 GiB', '100'],
    ['Proxmox', { numCores: 4, memoryMiB: 2048 }, '2 GiB', undefined],
    [
      'Nutanix',
      { vcpuSockets: 2, vcpusPerSocket: 3, memorySize: '4Gi', gpus: [{}], image: { name: 'rocky' } },
      '6 vCPU · 4 GiB · 1 GPU',
      'rocky',
    ],
    ['Azure', { vmSize: 'Standard_B2s', image: { marketplace: { sku: 'gen2' } } }, 'Standard_B2s', 'gen2'],
    ['HCloud', { type: 'cpx32', imageName: 'ubuntu-24.04' }, 'cpx32', 'ubuntu-24.04'],
  ])('read the size and the image of %s %j', (prefix, spec, size, image) => {
    const summary = summarise(prefix, spec);
    expect([describeSize(summary), summary.image]).toEqual([size, image]);
  });

  it('count GPUs but no other PCI device, and no disk that a linked clone ignores', () => {
    const spec = {
      diskGiB: 40,
      cloneMode: 'linkedClone',
      pciDevices: [{ vGPUProfile: 'a' }, { vendorId: 4318 }, { vendorId: 32902 }],
    };
    expect(summarise('VSphere', spec)).toEqual({ gpus: 2, gpuResource: 'nvidia.com/gpu' });
    const warnings = templateWarnings(kindOf('VSphere'), spec);
    expect(warnings).toEqual([{ kind: 'template/linked-clone-disk', params: {} }]);
    expect(describeTemplateWarning(warnings[0])).toContain('linked clone');
  });

  it('fall back on the reported capacity', () => {
    expect(
      summarise(
        'AWS',
        { instanceType: 'g4', rootVolume: { size: 50 } },
        { cpu: '4', memory: '16Gi', 'amd.com/gpu': '1' },
      ),
    ).toEqual({
      sizeName: 'g4',
      cpus: 4,
      memoryBytes: 16 * GiB,
      diskBytes: 50 * GiB,
      gpus: 1,
      gpuResource: 'amd.com/gpu',
    });
  });

  it('know nothing of a namesake in another group', () => {
    expect(describeSize(summarise('VSphere', { numCPUs: 4 }, undefined, `vmware.${group}`))).toBeUndefined();
  });
});

it.each([
  ['VSphere', ['memoryMiB'], 16384, 'Memory', '16 GiB'],
  ['VSphere', ['numCPUs'], undefined, 'CPU', 'not set'],
  ['AWS', ['spotMarketOptions'], {}, 'Spot instances', 'on'],
  ['AWS', ['sshKeyName'], '', 'sshKeyName', '(empty)'],
  ['Acme', ['volumes', 0, 'size'], 5, 'volumes[0].size', '5'],
])('describes %s %j', (prefix, path, value, label, text) => {
  expect(describeTemplateField(kindOf(prefix), path, value)).toEqual({ label, text });
});

it("keeps Yandex Cloud's shorter names", () => {
  expect(templateNameLimit('YandexMachineTemplate')).toBe(57);
});

const REFUSALS: [string, Fields, string][] = [
  ['vSphere', { providerID: 'x' }, 'providerID'],
  ['vSphere', { numCPUs: 1 }, 'numCPUs'],
  ['vSphere', { hardwareVersion: '19' }, 'hardwareVersion'],
  ['vSphere', { guestSoftPowerOffTimeoutSeconds: 5 }, 'guestSoftPowerOffTimeoutSeconds'],
  ['vSphere', { pciDevices: [{ deviceId: 1 }] }, 'pciDevices[0]'],
  [
    'vSphere',
    { network: { devices: [{ networkName: 'a', ipAddrs: ['10.0.0.1/8'] }] } },
    'network.devices[0].ipAddrs',
  ],
  ['oVirt', { memory: { sizemb: 1024, guaranteedmb: 2048 } }, 'memory.sizemb'],
  ['OpenStack', { flavor: undefined }, 'flavor'],
  ['OpenStack', { image: { id: 'a', filter: { name: 'b' } } }, 'image'],
  [
    'OpenStack',
    { ports: [{ disablePortSecurity: true, securityGroups: [{ id: 'a' }] }] },
    'ports[0].securityGroups',
  ],
  [
    'Shturval',
    { hostSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } },
    'hostSelector.matchExpressions[0].values',
  ],
  ['Basis Dynamix', { cpu: -1 }, 'cpu'],
  ['AWS', { rootVolume: { size: 8, type: 'io1' } }, 'rootVolume.iops'],
  ['AWS', { nonRootVolumes: [{ size: 8 }] }, 'nonRootVolumes[0].deviceName'],
  ['AWS', { hostID: 'h-0123456789abcdef0' }, 'tenancy'],
  ['Azure', { image: { id: 'a', computeGallery: { gallery: 'g', name: 'n', version: '1' } } }, 'image'],
  ['Azure', { identity: 'UserAssigned' }, 'userAssignedIdentities'],
  ['Azure', { subnetName: 'a', networkInterfaces: [{ subnetName: 'a' }] }, 'subnetName'],
  [
    'Azure',
    { dataDisks: [8, 9].map((diskSizeGB) => ({ nameSuffix: 'a', diskSizeGB })) },
    'dataDisks[1].nameSuffix',
  ],
  ['Hetzner Cloud', { imageName: undefined }, 'imageName'],
  ['Hetzner Cloud', { imageName: undefined, imageURL: 'oci://a/b' }, 'imageURLCommand'],
  ['Nutanix', { memorySize: '1Gi' }, 'memorySize'],
  ['Nutanix', { systemDiskSize: 40 }, 'systemDiskSize'],
  ['Nutanix', { imageLookup: { baseOS: 'rocky' } }, 'image.name'],
  ['Nutanix', { subnet: [{ type: 'uuid' }] }, 'subnet[0].uuid'],
  ['Proxmox', { memoryMiB: 2050 }, 'memoryMiB'],
  ['Proxmox', { full: false }, 'format'],
  ['Proxmox', { sourceNode: undefined }, 'sourceNode'],
  ['Acme', { plan: undefined }, 'plan'],
  ['Acme', { tier: 'free' }, 'tier'],
  ['Acme', { volumes: [{ name: 'a', colour: 'red' }] }, 'volumes[0].colour'],
];

describe.each(PROVIDER_FIXTURES.filter(({ name }) => REFUSALS.some(([provider]) => provider === name)))(
  '$name refuses',
  ({ name, kind, schema, spec }) => {
    it.each(REFUSALS.filter(([provider]) => provider === name).map(([, change, path]) => [path, change]))(
      'a bad %s',
      (path, change) => {
        expect(
          checkTemplateSpec(kind, { ...spec, ...change }, schema).map((problem) => formatPath(problem.path)),
        ).toEqual([path]);
      },
    );
  },
);

it('counts the free hosts that match, where hosts are known', () => {
  const hosts = [true, true, false].map((free, index) => ({
    free,
    labels: { role: index ? 'worker' : 'infra' },
  }));
  expect(describeMatchingHosts({ matchLabels: { role: 'worker' } }, hosts)).toBe(
    '1 free host matches, and 1 in use.',
  );
  expect(describeMatchingHosts({ matchLabels: { role: 'master' } }, hosts)).toBe('No free hosts match.');
  expect(describeMatchingHosts({}, undefined)).toBeUndefined();
});
