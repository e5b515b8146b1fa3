import type { ReactNode } from 'react';
import { useGroupDiagnoses } from '@/components/diagnosis/useGroupDiagnoses';
import { Status, type Tone } from '@/components/ui/Status';
import type { DiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { isHosted } from './GroupFacts';

const PAUSES = { cluster: 'Cluster frozen', group: 'Paused', rollout: 'Rollouts paused' };

function statusOf(group: GroupRow, diagnoses: DiagnosisView[]): [Tone, string] {
  const { activityKind, activity, upToDate, desired, paused, notices, cordoned } = group;
  const [ready, nodes] = isHosted(group) ? [group.reportedReady, desired] : [group.ready, group.nodes];
  // One machine can be stuck for days while others make progress, which the group's own clock does not see.
  if (
    notices.some(({ kind }) => kind === 'ProgressDeadlineExceeded') ||
    diagnoses.some(({ stalled }) => stalled)
  )
    return ['error', 'Stalled'];
  if (paused) return ['paused', PAUSES[paused]];
  if (activityKind === 'updating') return ['busy', `Updating ${upToDate}/${desired}`];
  if (activityKind === 'scaling-up' || activityKind === 'scaling-down')
    return ['busy', `${activity} to ${desired}`];
  if (activityKind === 'deleting') return ['busy', 'Deleting'];
  if (ready === null) return ['unknown', 'Unknown'];
  if (ready < (nodes ?? 0)) return ['error', `${(nodes ?? 0) - ready} NotReady`];
  if ([...notices, ...diagnoses].some(({ severity }) => severity !== 'info')) return ['warning', 'Warning'];
  if (cordoned) return ['paused', cordoned === nodes ? 'Cordoned' : `${cordoned} cordoned`];
  if (activityKind === 'outdated') return ['waiting', 'Outdated'];
  return desired === 0 ? ['info', 'No nodes'] : ['good', 'Healthy'];
}

/** The one word that matters most. The lines below a group say the rest. */
export function GroupStatus({ group }: { group: GroupRow }): ReactNode {
  const [tone, text] = statusOf(group, useGroupDiagnoses(group).diagnoses);
  return <Status tone={tone}>{text}</Status>;
}
