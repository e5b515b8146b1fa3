// A group and its launch template, in the shapes that the AWS CLI prints.
const tag = (Key: string, Value: string) => ({
  Key,
  Value,
  ResourceType: 'auto-scaling-group',
  PropagateAtLaunch: true,
});
const NODE_TEMPLATE = 'k8s.io/cluster-autoscaler/node-template';
const TEMPLATE = { LaunchTemplateId: 'lt-0aa', LaunchTemplateName: 'batch' };

export const AUTO_SCALING_GROUP = {
  AutoScalingGroupName: 'Batch_Workers',
  LaunchTemplate: { ...TEMPLATE, Version: '2' },
  MinSize: 0,
  MaxSize: 8,
  DesiredCapacity: 0,
  DefaultCooldown: 300,
  AvailabilityZones: ['eu-west-1a'],
  VPCZoneIdentifier: 'subnet-0a,subnet-0b',
  TargetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:000000000000:targetgroup/batch/1'],
  Tags: [
    tag('k8s.io/cluster-autoscaler/enabled', 'true'),
    tag(`${NODE_TEMPLATE}/label/example.com/tier`, 'batch'),
    tag(`${NODE_TEMPLATE}/label/node-role.kubernetes.io/batch`, ''),
    tag(`${NODE_TEMPLATE}/taint/example.com/dedicated`, 'batch:NoSchedule'),
    tag(`${NODE_TEMPLATE}/resources/cpu`, '4'),
    tag(`${NODE_TEMPLATE}/resources/memory`, '8Gi'),
    tag('team', 'données'),
  ],
};

export const LAUNCH_DATA = {
  InstanceType: 'c6i.xlarge',
  ImageId: 'ami-0123456789abcdef0',
  KeyName: 'operators',
  IamInstanceProfile: { Arn: 'arn:aws:iam::000000000000:instance-profile/nodes/batch-nodes' },
  SecurityGroupIds: ['sg-0a'],
  BlockDeviceMappings: [
    { DeviceName: '/dev/sdf', Ebs: { VolumeSize: 200, VolumeType: 'gp2', Iops: 600 } },
    { DeviceName: '/dev/xvda', Ebs: { VolumeSize: 80, VolumeType: 'gp3', Throughput: 250, Encrypted: true } },
  ],
  InstanceMarketOptions: { MarketType: 'spot' },
  UserData: Buffer.from('#!/bin/bash\r\necho ready\r\n').toString('base64'),
};

export const LAUNCH_VERSIONS = [
  { ...TEMPLATE, VersionNumber: 3, DefaultVersion: false, LaunchTemplateData: { InstanceType: 'c7i.large' } },
  { ...TEMPLATE, VersionNumber: 2, DefaultVersion: false, LaunchTemplateData: LAUNCH_DATA },
  { ...TEMPLATE, VersionNumber: 1, DefaultVersion: true, LaunchTemplateData: { InstanceType: 'c5.large' } },
];

/** The AWSMachineTemplate fields that the two call for. */
export const IMPORTED_MACHINE = {
  instanceType: 'c6i.xlarge',
  ami: { id: 'ami-0123456789abcdef0' },
  sshKeyName: 'operators',
  iamInstanceProfile: 'batch-nodes',
  additionalSecurityGroups: [{ id: 'sg-0a' }],
  subnet: { filters: [{ name: 'subnet-id', values: ['subnet-0a', 'subnet-0b'] }] },
  rootVolume: { size: 80, type: 'gp3', throughput: 250, encrypted: true },
  nonRootVolumes: [{ deviceName: '/dev/sdf', size: 200, type: 'gp2' }],
  spotMarketOptions: {},
};
