import { listAt, stringAt, valueAt, type Fields } from '@/lib/base/path';
import type { Provider } from '@/lib/providers/provider';
import { isSet, itemPaths, paths, problemIf } from '@/lib/providers/rules';
import type { FieldProblem } from '@/lib/base/reading';

/** The provider checks the last two only on each machine, long after it accepted the template. */
function problems(spec: Fields): FieldProblem[] {
  return [
    ...problemIf(!isSet(spec, ['flavor']) && !isSet(spec, ['flavorID']), ['flavor'], 'Name a flavor.'),
    ...itemPaths(spec, ['additionalBlockDevices']).flatMap((device) =>
      problemIf(
        isSet(spec, ['rootVolume']) && stringAt(spec, [...device, 'name']) === 'root',
        [...device, 'name'],
        'The root volume has this name. Choose another.',
      ),
    ),
    ...itemPaths(spec, ['ports']).flatMap((port) => {
      const unsecured =
        valueAt(spec, [...port, 'disablePortSecurity']) === true ||
        valueAt(spec, [...port, 'enablePortSecurity']) === false;
      const groups = [...port, 'securityGroups'];
      return problemIf(
        unsecured && listAt(spec, groups).length > 0,
        groups,
        'Turn port security on, or remove these security groups.',
      );
    }),
  ];
}

export const openstack: Provider = {
  name: 'OpenStack',
  kindPrefix: 'OpenStack',
  parameters: [
    {
      label: 'Flavor',
      role: 'sizeName',
      paths: paths('flavor', 'flavor.filter.name', 'flavor.id', 'flavorID'),
      help: 'Sets CPU and memory.',
    },
    {
      label: 'Image',
      role: 'image',
      paths: paths('image.filter.name', 'image.id', 'image.imageRef.name'),
      help: 'The image that machines boot from.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'GiB',
      paths: paths('rootVolume.sizeGiB'),
      help: "The root volume; the flavor's disk when empty.",
    },
    {
      label: 'Volume type',
      paths: paths('rootVolume.type'),
      help: "Of the root volume; the cloud's default when empty.",
    },
    {
      label: 'Cloud name',
      paths: paths('identityRef.cloudName'),
      help: "The entry in clouds.yaml; the cluster's when empty.",
    },
    { label: 'SSH key', paths: paths('sshKeyName'), help: 'The name of a key pair.' },
  ],
  controllerFields: paths('providerID'),
  problems,
  warnings: (spec) =>
    isSet(spec, ['flavor']) && isSet(spec, ['flavorID'])
      ? [{ kind: 'template/flavor-id-wins', params: {} }]
      : [],
};
