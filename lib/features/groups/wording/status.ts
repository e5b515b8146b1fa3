/** What a group's row says of its state. */
import { sentenceFor, type Sentences } from '@/lib/base/kinded';
import type { GroupActivity } from '@/lib/capi/progress';
import { describeStall, describeSuspension } from '@/lib/diagnosis/wording/group';
import { formatAge } from '@/lib/kube/duration';
import { describeTemplateWarning } from '@/lib/providers/wording';
import type { Notice, NoticeKinds } from '@/lib/features/groups/notices';
import { describeOutsideRange } from './consequences';

export const ACTIVITY_LABELS: Record<GroupActivity, string> = {
  deleting: 'Deleting',
  updating: 'Updating',
  outdated: 'Outdated',
  'scaling-up': 'Scaling up',
  'scaling-down': 'Scaling down',
};

const NOTICES: Sentences<NoticeKinds> = {
  ProgressDeadlineExceeded: ({ stalledForMs }) => `${describeStall(stalledForMs)}.`,
  RepairSuspended: ({ unhealthyNames, ...suspension }) =>
    `${describeSuspension(suspension, unhealthyNames)}.`,
  CertificatesExpiring: ({ leftMs }) =>
    `Certificates ${leftMs > 0 ? `expire in ${formatAge(leftMs)}` : 'have expired'}. Replacing the machines renews them.`,
  InvalidRange: () =>
    'The autoscaling range is invalid, which halts the autoscaler for every group. Set both bounds.',
  BehindControlPlane: ({ controlPlaneVersion, minorBehind }) => {
    const cost = minorBehind ? ' With kubeadm it cannot add or repair machines until then.' : '';
    return `Behind the control plane. Next step: upgrade to ${controlPlaneVersion}, with the matching image.${cost}`;
  },
  // For a group that is behind, the upgrade is the next step, and it needs the image of another version.
  ImageVersion: ({ warning, version, isBehind }) =>
    `${describeTemplateWarning(warning)}${isBehind ? '' : ` Next step: choose the image for ${version}.`}`,
  OutsideRange: describeOutsideRange,
};

export function describeNotice(notice: Notice): string {
  return sentenceFor(NOTICES, notice);
}
