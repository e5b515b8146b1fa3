/** From an Auto Scaling group to the values of Add Worker Node Group. */
import { dequal as equal } from 'dequal';
import { compact, pick } from 'es-toolkit';
import type { FormValues } from '@/lib/features/groups/form-values';
import { listAt, type Fields } from '@/lib/base/path';
import type { Taint } from '@/lib/kube/taints';
import { nameList } from '@/lib/base/text';
import type { GroupForm } from '@/lib/features/groups/form-view';
import { launchOf } from './launch-template';
import { machineFields, type Skip } from './machine';
import { wholeNumberAt } from './numbers';
import { nodeTraits, startupScript } from './node';

export const AWS_TEMPLATE_KIND = 'AWSMachineTemplate';

export interface Imported {
  source: string;
  values: Partial<FormValues>;
  machine: Fields;
  taints: Taint[];
  warnings: string[];
  notCarried: string[];
}

/** Fields that are carried over, or that only describe the old group. */
const ACCOUNTED_FOR = [
  ...[
    'AutoScalingGroupName',
    'AutoScalingGroupARN',
    'CreatedTime',
    'ServiceLinkedRoleARN',
    'Status',
    'Instances',
  ],
  ...[
    'MinSize',
    'MaxSize',
    'DesiredCapacity',
    'AvailabilityZones',
    'AvailabilityZoneIds',
    'VPCZoneIdentifier',
  ],
  ...['LaunchTemplate', 'MixedInstancesPolicy', 'Tags', 'ImageId', 'InstanceType', 'KeyName', 'UserData'],
  ...[
    'IamInstanceProfile',
    'SecurityGroupIds',
    'SecurityGroups',
    'NetworkInterfaces',
    'BlockDeviceMappings',
    'InstanceMarketOptions',
  ],
];

/** What AWS reports where nobody chose anything. */
const UNSET: unknown[] = [null, false, 0, '', [], {}];
const AWS_DEFAULTS: Fields = {
  DefaultCooldown: 300,
  HealthCheckType: 'EC2',
  TerminationPolicies: ['Default'],
};

const NEEDS_KUBEADM =
  "The image must have kubeadm and the kubelet, in the group's Kubernetes version. An image made for EKS has no kubeadm, and its machines would never join.";

function withoutCounterpart(fields: Fields): string[] {
  return Object.entries(fields)
    .filter(
      ([key, value]) =>
        !ACCOUNTED_FOR.includes(key) && ![...UNSET, AWS_DEFAULTS[key]].some((unset) => equal(unset, value)),
    )
    .map(([key]) => key);
}

function groupName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 63)
    .replace(/^-|-$/g, '');
}

function sizes(group: Fields, skip: Skip): Partial<FormValues> {
  const [min = 0, max = min, desired = min] = ['MinSize', 'MaxSize', 'DesiredCapacity'].map((key) =>
    wholeNumberAt(group, [key]),
  );
  if (min === max) return { method: 'Manual', replicas: String(desired) };
  if (desired !== min)
    skip(`The desired capacity, ${desired}: an autoscaled group starts at its minimum, ${min}.`);
  return {
    method: 'Automatic',
    replicas: String(desired),
    autoscaling: { min: String(min), max: String(max) },
    allowFewerThanTwo: min < 2,
  };
}

function failureDomain(group: Fields, skip: Skip): string {
  const zones = listAt(group, ['AvailabilityZones']).map(String);
  if (zones.length > 1)
    skip(
      `The spread over ${nameList(zones)}: the subnets are kept, but a group does not balance its machines. Add a group for each zone, with its failure domain.`,
    );
  return (zones.length === 1 && zones[0]) || '';
}

export function importGroup(group: Fields, versions: Fields[]): Imported {
  const notCarried: string[] = [];
  const skip: Skip = (what) => notCarried.push(what);
  const source = String(group.AutoScalingGroupName);
  const { data, warning } = launchOf(group, versions);
  const { roles, labels, taints, capacity } = nodeTraits(group, skip);
  const script = startupScript(data, skip);
  const values: Partial<FormValues> = {
    name: groupName(source),
    ...sizes(group, skip),
    failureDomain: failureDomain(group, skip),
    capacity,
    ...(roles.length > 0 && { roles: roles.join(', ') }),
    ...(labels.length > 0 && { nodeLabels: labels }),
    ...(script && { startupScript: script }),
  };
  const machine = machineFields(group, data, skip);
  if (listAt(data, ['NetworkInterfaces']).length > 1) skip('The network interfaces after the first.');
  const rest = [...withoutCounterpart(group), ...withoutCounterpart(data)];
  if (rest.length > 0) skip(`${nameList(rest, 30)}.`);

  const joins = /bootstrap\.sh|kubeadm +join|nodeadm/.test(script ?? '')
    ? 'The user data joins a cluster by itself. Take that out of the start-up script: Cluster API joins the node.'
    : undefined;
  return {
    source,
    values,
    machine,
    taints,
    warnings: compact([warning, joins, machine.ami ? NEEDS_KUBEADM : undefined]),
    notCarried,
  };
}

/** How Cluster API hands a machine its user data. That goes with the cluster, and the source has no say in it. */
const USER_DATA_DELIVERY = ['cloudInit', 'ignition', 'uncompressedUserData'];

/** The imported values over those that `form` starts with. The machine is the source's alone. */
export function importedValues(
  { values, machine, taints }: Imported,
  form: Pick<GroupForm, 'values' | 'unsupported'>,
): Partial<FormValues> {
  const template = { ...pick(form.values.template, USER_DATA_DELIVERY), ...machine };
  const placed = form.unsupported.taints
    ? { joinTaints: taints }
    : { taints: taints.map((taint) => ({ ...taint, propagation: 'Always' as const })) };
  return { ...values, template, ...(taints.length > 0 && placed) };
}
