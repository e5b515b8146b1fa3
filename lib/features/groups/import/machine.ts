/** The fields of an AWSMachineTemplate that a group and its launch template call for. */
import { fieldsAt, listAt, stringAt, valueAt, type Fields } from '@/lib/base/path';
import { nameList } from '@/lib/base/text';
import { wholeNumberAt } from './numbers';

export type Skip = (what: string) => void;

const ROOT_DEVICES = ['/dev/xvda', '/dev/sda1'];

const textsAt = (root: unknown, ...path: (string | number)[]): string[] => listAt(root, path).map(String);

function defined(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function instanceType(group: Fields, data: Fields, skip: Skip): string | undefined {
  const mixed = listAt(group, ['MixedInstancesPolicy', 'LaunchTemplate', 'Overrides']);
  const [first, ...others] = new Set(mixed.flatMap((override) => stringAt(override, ['InstanceType']) ?? []));
  if (others.length > 0) skip(`The instance types ${nameList(others)}: a group has one, and takes ${first}.`);
  if (mixed.some((override) => valueAt(override, ['InstanceRequirements'])))
    skip('InstanceRequirements: choose one instance type.');
  return first ?? stringAt(data, ['InstanceType']) ?? stringAt(group, ['Instances', 0, 'InstanceType']);
}

function image(data: Fields, skip: Skip): Fields {
  const id = stringAt(data, ['ImageId']);
  if (id?.startsWith('ami-')) return { ami: { id } };
  if (id) skip(`The image ${id}: give the AMI's ID.`);
  return {};
}

function securityGroups(data: Fields): Fields[] | undefined {
  const ids = new Set([
    ...textsAt(data, 'SecurityGroupIds'),
    ...textsAt(data, 'NetworkInterfaces', 0, 'Groups'),
  ]);
  const named = textsAt(data, 'SecurityGroups').map((name) => ({
    filters: [{ name: 'group-name', values: [name] }],
  }));
  const groups = [...[...ids].map((id) => ({ id })), ...named];
  return groups.length > 0 ? groups : undefined;
}

function volumeOf(mapping: unknown): Fields {
  const { VolumeSize, VolumeType, Iops, Throughput, Encrypted, KmsKeyId } = fieldsAt(mapping, ['Ebs']) ?? {};
  const takesIops = ['io1', 'io2', 'gp3'].includes(String(VolumeType));
  return defined({
    size: VolumeSize,
    type: VolumeType,
    iops: takesIops ? Iops : undefined,
    throughput: VolumeType === 'gp3' ? Throughput : undefined,
    encrypted: Encrypted,
    encryptionKey: KmsKeyId,
  });
}

function volumes(data: Fields, skip: Skip): Fields {
  const device = (mapping: unknown): string => stringAt(mapping, ['DeviceName']) ?? '';
  const mappings = listAt(data, ['BlockDeviceMappings']).filter((mapping) => {
    const sized = !!wholeNumberAt(mapping, ['Ebs', 'VolumeSize']);
    if (!sized) skip(`The disk ${device(mapping)}: it is no EBS volume with a size.`);
    else if (valueAt(mapping, ['Ebs', 'SnapshotId']) && !ROOT_DEVICES.includes(device(mapping)))
      skip(`The snapshot of ${device(mapping)}: the disk starts empty.`);
    return sized;
  });
  const root = mappings.find((mapping) => ROOT_DEVICES.includes(device(mapping)));
  const others = mappings
    .filter((mapping) => mapping !== root)
    .map((mapping) => ({ deviceName: device(mapping), ...volumeOf(mapping) }));
  return { rootVolume: root && volumeOf(root), nonRootVolumes: others.length > 0 ? others : undefined };
}

function subnet(group: Fields, data: Fields): Fields | undefined {
  const listed =
    stringAt(group, ['VPCZoneIdentifier']) || stringAt(data, ['NetworkInterfaces', 0, 'SubnetId']);
  const ids = listed?.split(/[\s,]+/).filter(Boolean) ?? [];
  if (ids.length > 1) return { filters: [{ name: 'subnet-id', values: ids }] };
  return ids[0] ? { id: ids[0] } : undefined;
}

function spot(group: Fields, data: Fields, skip: Skip): Fields | undefined {
  const mix = fieldsAt(group, ['MixedInstancesPolicy', 'InstancesDistribution']);
  const onDemand = wholeNumberAt(mix, ['OnDemandPercentageAboveBaseCapacity']) ?? 100;
  if (onDemand === 0 && !mix?.OnDemandBaseCapacity)
    return defined({ maxPrice: mix?.SpotMaxPrice || undefined });
  if (onDemand < 100)
    skip('The mix of spot and on-demand machines: a group is one or the other, and starts as on-demand.');
  const market = fieldsAt(data, ['InstanceMarketOptions']);
  return market?.MarketType === 'spot'
    ? defined({ maxPrice: stringAt(market, ['SpotOptions', 'MaxPrice']) })
    : undefined;
}

/** What the source does not set is left out. */
export function machineFields(group: Fields, data: Fields, skip: Skip): Fields {
  const profile =
    stringAt(data, ['IamInstanceProfile', 'Name']) ?? stringAt(data, ['IamInstanceProfile', 'Arn']);
  return defined({
    instanceType: instanceType(group, data, skip),
    iamInstanceProfile: profile?.split('/').at(-1),
    sshKeyName: stringAt(data, ['KeyName']),
    additionalSecurityGroups: securityGroups(data),
    subnet: subnet(group, data),
    publicIP: valueAt(data, ['NetworkInterfaces', 0, 'AssociatePublicIpAddress']),
    ...image(data, skip),
    ...volumes(data, skip),
    spotMarketOptions: spot(group, data, skip),
  });
}
