import { listAt, stringAt, type Fields } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import type { Provider } from '@/lib/providers/provider';
import { isSet, itemPaths, paths, problemIf } from '@/lib/providers/rules';

const IMAGE_SOURCES = ['id', 'computeGallery', 'marketplace', 'sharedGallery'];

function problems(spec: Fields): FieldProblem[] {
  const sources = IMAGE_SOURCES.filter((source) => isSet(spec, ['image', source]));
  const disks = itemPaths(spec, ['dataDisks']).map((disk) => [...disk, 'nameSuffix']);
  const suffixes = disks.map((path) => stringAt(spec, path));
  return [
    ...problemIf(sources.length > 1, ['image'], `Use only one of ${sources.join(' and ')}.`),
    ...disks.flatMap((path, index) =>
      problemIf(
        suffixes.indexOf(suffixes[index]) < index,
        path,
        'Another disk has this suffix. Choose another.',
      ),
    ),
    ...problemIf(
      spec.identity === 'UserAssigned' && listAt(spec, ['userAssignedIdentities']).length === 0,
      ['userAssignedIdentities'],
      'The identity UserAssigned needs at least one.',
    ),
    ...paths('subnetName', 'acceleratedNetworking').flatMap((path) =>
      problemIf(
        isSet(spec, path) && listAt(spec, ['networkInterfaces']).length > 0,
        path,
        'Clear it, and set it in networkInterfaces instead.',
      ),
    ),
  ];
}

export const azure: Provider = {
  name: 'Azure',
  kindPrefix: 'Azure',
  parameters: [
    {
      label: 'VM size',
      role: 'sizeName',
      paths: paths('vmSize'),
      help: 'Sets CPU and memory, such as Standard_D4s_v5.',
    },
    {
      label: 'Image',
      role: 'image',
      paths: paths(
        'image.id',
        'image.computeGallery.name',
        'image.marketplace.sku',
        'image.sharedGallery.name',
      ),
      help: "Leave empty to use the provider's image for the Kubernetes version.",
    },
    {
      label: 'Image version',
      paths: paths(
        'image.computeGallery.version',
        'image.marketplace.version',
        'image.sharedGallery.version',
      ),
      help: 'For an image from a gallery or the Marketplace.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'GiB',
      paths: paths('osDisk.diskSizeGB'),
      help: 'The OS disk. It has 30 GiB if you leave this empty.',
    },
    {
      label: 'Disk type',
      paths: paths('osDisk.managedDisk.storageAccountType'),
      suggestions: ['Premium_LRS', 'StandardSSD_LRS', 'Standard_LRS', 'Premium_ZRS', 'StandardSSD_ZRS'],
      help: 'Of the OS disk.',
    },
    {
      label: 'Spot instances',
      control: 'presence',
      paths: paths('spotVMOptions'),
      help: 'Cheaper, but Azure may take them back at any time.',
    },
  ],
  controllerFields: paths('providerID', 'roleAssignmentName', 'systemAssignedIdentityRole.name'),
  problems,
};
