import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { AUTO_SCALING_GROUP, IMPORTED_MACHINE, LAUNCH_DATA, LAUNCH_VERSIONS } from '@/testing/aws-samples';
import { hasUpstream, upstreamPath } from '@/testing/upstream';
import { readAwsOutput, type AwsOutput } from './documents';
import { importedValues, importGroup } from './import';

const NEEDS_KUBEADM = expect.stringContaining('must have kubeadm');

const imported = (group: object, data: object = {}) =>
  importGroup({ ...AUTO_SCALING_GROUP, ...group }, [
    { ...LAUNCH_VERSIONS[1], LaunchTemplateData: { ...LAUNCH_DATA, ...data } },
  ]);

test('carries over sizes, machine, labels, taints and user data, and lists the rest', () => {
  expect(importGroup(AUTO_SCALING_GROUP, LAUNCH_VERSIONS)).toEqual({
    source: 'Batch_Workers',
    values: {
      name: 'batch-workers',
      method: 'Automatic',
      replicas: '0',
      autoscaling: { min: '0', max: '8' },
      allowFewerThanTwo: true,
      failureDomain: 'eu-west-1a',
      capacity: { cpus: '4', memory: '8192Mi', gpus: '' },
      roles: 'batch',
      nodeLabels: [{ key: 'example.com/tier', value: 'batch' }],
      startupScript: '#!/bin/bash\necho ready\n',
    },
    machine: IMPORTED_MACHINE,
    taints: [{ key: 'example.com/dedicated', value: 'batch', effect: 'NoSchedule' }],
    warnings: [NEEDS_KUBEADM],
    notCarried: ['The tags team.', 'TargetGroupARNs.'],
  });
});

test.each([
  ['$Latest', 'c7i.large'],
  ['$Default', 'c5.large'],
  [undefined, 'c5.large'],
])('version %s is %s', (Version, instanceType) => {
  const LaunchTemplate = { ...AUTO_SCALING_GROUP.LaunchTemplate, Version };
  expect(importGroup({ ...AUTO_SCALING_GROUP, LaunchTemplate }, LAUNCH_VERSIONS)).toMatchObject({
    machine: { instanceType },
    warnings: [],
  });
});

test("says so when the group's version is missing, or its whole launch template", () => {
  expect(importGroup(AUTO_SCALING_GROUP, LAUNCH_VERSIONS.slice(2)).warnings.join()).toContain(
    "version 1, is not the group's. The group uses batch, version 2",
  );
  expect(importGroup(AUTO_SCALING_GROUP, []).warnings.join()).toContain(
    'describe-launch-template-versions for batch',
  );
});

test('a fixed size is a manual group', () => {
  expect(imported({ MinSize: 3, MaxSize: 3, DesiredCapacity: 3 }).values).toMatchObject({
    method: 'Manual',
    replicas: '3',
  });
});

test.each([
  [0, {}, ''],
  [30, undefined, 'The mix of spot and on-demand'],
])(
  'a mixed policy with %d%% on demand',
  (OnDemandPercentageAboveBaseCapacity, spotMarketOptions, skipped) => {
    const LaunchTemplate = {
      LaunchTemplateSpecification: AUTO_SCALING_GROUP.LaunchTemplate,
      Overrides: [{ InstanceType: 'm6i.large' }, { InstanceType: 'm5.large' }],
    };
    const MixedInstancesPolicy = {
      LaunchTemplate,
      InstancesDistribution: { OnDemandPercentageAboveBaseCapacity },
    };
    const { machine, notCarried, warnings } = imported(
      { LaunchTemplate: undefined, MixedInstancesPolicy },
      { InstanceMarketOptions: undefined },
    );
    expect([machine.instanceType, machine.spotMarketOptions, warnings]).toEqual([
      'm6i.large',
      spotMarketOptions,
      [NEEDS_KUBEADM],
    ]);
    expect(notCarried.join()).toMatch(new RegExp(`The instance types m5.large.*${skipped}`));
  },
);

test('takes the shell script out of MIME user data, warns of its own join, and leaves other user data', () => {
  const mime =
    'Content-Type: multipart/mixed; boundary="B"\n\n--B\nContent-Type: text/x-shellscript; charset="us-ascii"\n\n#!/bin/bash\n/etc/eks/bootstrap.sh shop\n\n--B--\n';
  expect(imported({}, { UserData: btoa(mime) })).toMatchObject({
    values: { startupScript: '#!/bin/bash\n/etc/eks/bootstrap.sh shop\n' },
    warnings: [expect.stringContaining('joins a cluster by itself'), NEEDS_KUBEADM],
  });
  for (const UserData of [btoa('#cloud-config\n'), gzipSync('#!/bin/sh').toString('base64')]) {
    const { values, notCarried } = imported({}, { UserData });
    expect([values.startupScript, notCarried]).toEqual([
      undefined,
      expect.arrayContaining(['The user data: it is not a shell script.']),
    ]);
  }
});

test('a label that would stop the kubelet and a taint without an effect are listed, not carried', () => {
  const Tags = [
    ['label/kubernetes.io/role', 'node'],
    ['taint/broken', 'yes'],
  ].map(([key, Value]) => ({ Key: `k8s.io/cluster-autoscaler/node-template/${key}`, Value }));
  const { values, taints, notCarried } = imported({ Tags });
  expect([values.nodeLabels, taints]).toEqual([undefined, []]);
  expect(notCarried.join('\n')).toMatch(/The label kubernetes.io\/role.*\nThe taint broken/);
});

test.runIf(hasUpstream)("the AWS CLI's own examples import, and do not belong together", () => {
  const sources = ['describe-auto-scaling-groups.json', 'describe-launch-template-versions.json'].map(
    (name) => ({ name, text: readFileSync(upstreamPath('manifests/aws-cli', name), 'utf8') }),
  );
  const { groups, versions } = readAwsOutput(sources) as AwsOutput;
  expect(importGroup(groups[0], []).machine.instanceType).toBe('t2.micro');
  expect(importGroup(groups[0], versions)).toMatchObject({
    values: { name: 'my-asg', autoscaling: { min: '0', max: '1' }, failureDomain: '' },
    machine: {
      instanceType: 't2.medium',
      ami: { id: 'ami-aabbcc11' },
      additionalSecurityGroups: [{ id: 'sg-7c227019' }],
    },
    warnings: [expect.stringContaining("Webservers, version 1, is not the group's"), NEEDS_KUBEADM],
    notCarried: [expect.stringContaining('desired capacity'), expect.stringContaining('us-west-2a')],
  });
});

test('sizes in quotes are read as numbers', () => {
  const { values } = importGroup({ AutoScalingGroupName: 'web', MinSize: '2', MaxSize: '9' }, []);
  expect(values.autoscaling).toEqual({ min: '2', max: '9' });
});

test('a private group takes no public address and no key from the group that the form starts from', () => {
  const LaunchTemplateData = { ImageId: 'ami-1', InstanceType: 'm6i.large', SecurityGroupIds: ['sg-1'] };
  const source = importGroup({ ...AUTO_SCALING_GROUP, VPCZoneIdentifier: 'subnet-1' }, [
    { ...LAUNCH_VERSIONS[1], LaunchTemplateData },
  ]);
  const cloudInit = { insecureSkipSecretsManager: true };
  const template = {
    publicIP: true,
    sshKeyName: 'other',
    rootVolume: { size: 500 },
    spotMarketOptions: {},
    cloudInit,
  };
  expect(importedValues(source, { values: { template }, unsupported: {} }).template).toEqual({
    ami: { id: 'ami-1' },
    instanceType: 'm6i.large',
    additionalSecurityGroups: [{ id: 'sg-1' }],
    subnet: { id: 'subnet-1' },
    cloudInit,
  });
});
