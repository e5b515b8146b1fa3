/** The buttons of a diagnosis. Its own sentences are in lib/diagnosis/wording. */
import { count } from '@/lib/base/text';
import type { Remedy } from '@/lib/diagnosis/remedies';
import { COSTS } from '@/lib/features/remedies/costs';
import type { LostVolume, VolumeLoss } from '@/lib/foresight/volume-loss';
import { describeLastCopy, describeVolumes } from '@/lib/foresight/wording/volumes';
import { qualifiedName } from '@/lib/plan/subject';

export interface RemedyText {
  label: string;
  /** What it acts on. */
  subject: string;
  cost: string;
}

function describeAction({ kind, params }: Remedy): RemedyText {
  switch (kind) {
    case 'delete-pod': {
      const ofPod = params.ended ? COSTS.deleteEndedPod : COSTS.deletePod;
      const cost = params.removesFinalizers ? COSTS.removeFinalizers : ofPod;
      return { label: 'Delete pod', subject: qualifiedName(params.pod), cost };
    }
    case 'skip-drain':
      return { label: 'Skip drain', subject: params.machine, cost: COSTS.skipDrain };
    case 'skip-volume-wait':
      return { label: 'Skip volume wait', subject: params.machine, cost: COSTS.skipVolumeWait };
    case 'mark-out-of-service':
      return { label: 'Mark out of service', subject: params.node, cost: COSTS.markOutOfService };
  }
}

const destroys = (volumes: LostVolume[]): string =>
  volumes.some(({ certain }) => certain) ? 'destroys' : 'may destroy';

function describeDestruction({ volumes, lastCopyOf }: VolumeLoss): string {
  return lastCopyOf.length > 0
    ? describeLastCopy(lastCopyOf)
    : `This ${destroys(volumes)} ${count(volumes.length, 'local volume')} with the machine.`;
}

export function describeRemedy(remedy: Remedy): RemedyText {
  const text = describeAction(remedy);
  return remedy.destroys ? { ...text, cost: `${text.cost} ${describeDestruction(remedy.destroys)}` } : text;
}

/** It holds for whatever ends the wait, such as a relaxed budget or a removed hook. */
export function describeStake({ volumes, lastCopyOf }: VolumeLoss): string {
  const lastCopy = lastCopyOf.length > 0 ? ` ${describeLastCopy(lastCopyOf)}` : '';
  return `When this machine goes, that ${destroys(volumes)} ${describeVolumes(volumes)}.${lastCopy} Save the data first.`;
}
