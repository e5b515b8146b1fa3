import type { Fields } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import type { Provider } from '@/lib/providers/provider';
import { isSet, paths, problemIf } from '@/lib/providers/rules';

function problems(spec: Fields): FieldProblem[] {
  const hasUrl = isSet(spec, ['imageURL']);
  return [
    ...problemIf(
      isSet(spec, ['imageName']) === hasUrl,
      ['imageName'],
      'Give either an image or imageURL, and not both.',
    ),
    ...problemIf(
      isSet(spec, ['imageURLCommand']) !== hasUrl,
      ['imageURLCommand'],
      hasUrl ? 'Name the command that installs the image from imageURL.' : 'Clear it, or set imageURL.',
    ),
  ];
}

export const hetzner: Provider = {
  name: 'Hetzner Cloud',
  kindPrefix: 'HCloud',
  parameters: [
    {
      label: 'Server type',
      role: 'sizeName',
      paths: paths('type'),
      help: 'Sets CPU, memory and disk, such as cpx32. The cax types need an ARM image.',
    },
    {
      label: 'Image',
      role: 'image',
      paths: paths('imageName', 'imageURL'),
      help: 'The image that machines boot from.',
    },
    {
      label: 'Placement group',
      paths: paths('placementGroupName'),
      help: 'The name of a placement group that exists already.',
    },
    { label: 'SSH keys', paths: paths('sshKeys'), help: "Leave empty to use the cluster's keys." },
  ],
  controllerFields: paths('providerID'),
  problems,
};
