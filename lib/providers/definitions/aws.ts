import { listAt, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';
import type { Provider } from '@/lib/providers/provider';
import { isSet, itemPaths, paths, problemIf } from '@/lib/providers/rules';
import type { FieldProblem } from '@/lib/base/reading';

function volumeProblems(spec: Fields, volume: Path): FieldProblem[] {
  const type = stringAt(spec, [...volume, 'type']) ?? '';
  const iops = [...volume, 'iops'];
  const throughput = [...volume, 'throughput'];
  return [
    ...problemIf(
      ['io1', 'io2'].includes(type) && !valueAt(spec, iops),
      iops,
      `A volume of type ${type} needs iops.`,
    ),
    ...problemIf(
      type !== 'gp3' && isSet(spec, throughput),
      throughput,
      'Only gp3 volumes take a throughput. Clear it, or change the type.',
    ),
  ];
}

function problems(spec: Fields): FieldProblem[] {
  const dataVolumes = itemPaths(spec, ['nonRootVolumes']);
  const hostChoices = paths('hostID', 'dynamicHostAllocation').filter((path) => isSet(spec, path));
  // The provider writes `cloudInit: {}` into every template, so only its values count.
  const usesCloudInit = Object.values(spec.cloudInit ?? {}).some(Boolean);
  const usesSpot = isSet(spec, ['spotMarketOptions']) || spec.marketType === 'Spot';
  return [
    ...[['rootVolume'], ...dataVolumes].flatMap((volume) => volumeProblems(spec, volume)),
    ...dataVolumes.flatMap((volume) =>
      problemIf(
        !isSet(spec, [...volume, 'deviceName']),
        [...volume, 'deviceName'],
        'Name the device, such as /dev/sdb.',
      ),
    ),
    ...itemPaths(spec, ['additionalSecurityGroups']).flatMap((group) =>
      problemIf(
        isSet(spec, [...group, 'id']) && listAt(spec, [...group, 'filters']).length > 0,
        group,
        'Give either an id or filters, not both.',
      ),
    ),
    ...problemIf(
      isSet(spec, ['ignition']) && usesCloudInit,
      ['cloudInit'],
      'Use either ignition or cloudInit, not both.',
    ),
    ...problemIf(hostChoices.length > 1, ['hostID'], 'Use either hostID or dynamicHostAllocation, not both.'),
    ...problemIf(
      hostChoices.length > 0 && spec.tenancy !== 'host',
      ['tenancy'],
      'A dedicated host needs the tenancy host.',
    ),
    ...problemIf(
      usesSpot && isSet(spec, ['capacityReservationId']),
      ['capacityReservationId'],
      'Spot instances cannot use a capacity reservation. Clear one of the two.',
    ),
  ];
}

export const aws: Provider = {
  name: 'AWS',
  kindPrefix: 'AWS',
  parameters: [
    {
      label: 'Instance type',
      role: 'sizeName',
      paths: paths('instanceType'),
      help: 'Sets CPU and memory, such as m5.xlarge.',
    },
    {
      label: 'Image',
      role: 'image',
      paths: paths('ami.id'),
      help: 'An AMI ID; looked up by Kubernetes version when empty.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'GiB',
      paths: paths('rootVolume.size'),
      help: "The root volume; the image's size when empty.",
    },
    {
      label: 'Volume type',
      paths: paths('rootVolume.type'),
      suggestions: ['gp3', 'gp2', 'io1', 'io2'],
      help: 'Of the root volume.',
    },
    {
      label: 'Instance profile',
      paths: paths('iamInstanceProfile'),
      help: 'The IAM instance profile of each machine.',
    },
    {
      label: 'Spot instances',
      control: 'presence',
      paths: paths('spotMarketOptions'),
      help: 'Cheaper, but AWS may take them back at any time.',
    },
    {
      label: 'Security groups',
      paths: paths('additionalSecurityGroups'),
      help: "Beside the cluster's own, each by ID or by filters.",
    },
  ],
  controllerFields: paths('providerID', 'cloudInit.secretPrefix', 'cloudInit.secretCount'),
  problems,
};
