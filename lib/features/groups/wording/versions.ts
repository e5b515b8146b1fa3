import type { VersionFindings } from '@/lib/features/groups/kinds';
import type { Wording } from '@/lib/plan/kinds';
import { names } from './names';

const controlPlaneAt = (version: string): string => `The control plane is at v${version}`;

export const VERSION_WORDING: Wording<{ findings: VersionFindings }>['findings'] = {
  'version-skew/newer-minor': ({ controlPlaneVersion }) =>
    `${controlPlaneAt(controlPlaneVersion)}, and workers cannot be newer. Upgrade the control plane first.`,
  'version-skew/too-old': ({ controlPlaneVersion, mostMinors }) =>
    `${controlPlaneAt(controlPlaneVersion)}, and workers can be at most ${mostMinors} minor versions older.`,
  'version-skew/kubeadm': ({ controlPlaneVersion }) =>
    `${controlPlaneAt(controlPlaneVersion)}, and kubeadm joins only nodes of the same minor version. Choose v${controlPlaneVersion}.`,
  'version-skew/newer-patch': ({ controlPlaneVersion }) =>
    `${controlPlaneAt(controlPlaneVersion)}. It should be upgraded before the workers.`,
  'version-skew/no-suffix': ({ suffix }) =>
    `Today's version ends in +${suffix}, and the new one has no such ending. Distributions such as k3s and RKE2 need it to find their release.`,
  'version-skew/downgrade': ({ from }) => `This is a downgrade from v${from}.`,
  'version-skew/control-plane-downgrade': ({ from }) =>
    `A control plane cannot go back from v${from}. Choose a later version.`,
  'version-skew/skipped-minor': ({ nextMinor }) =>
    `A control plane rises one minor version at a time. Go to v${nextMinor} first.`,
  'version-skew/workers-too-old': ({ mostMinors }, groups) =>
    `That would leave ${names(groups)} more than ${mostMinors} minor versions behind. Upgrade the workers first.`,
  'version-skew/workers-next': (_, groups) =>
    `Next, upgrade ${names(groups)}. Until then, kubeadm groups cannot add or repair machines.`,
};
