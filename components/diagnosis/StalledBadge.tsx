import type { ReactNode } from 'react';
import { Status } from '@/components/ui/Status';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { useGroupDiagnoses } from './useGroupDiagnoses';

/** One machine can be stuck for days while others make progress, which the group's own clock does not see. */
export function StalledBadge({ group }: { group: GroupRow }): ReactNode {
  const { diagnoses } = useGroupDiagnoses(group);
  const stalled =
    group.notices.some(({ kind }) => kind === 'ProgressDeadlineExceeded') ||
    diagnoses.some((diagnosis) => diagnosis.stalled);
  return stalled && <Status tone="error">Stalled</Status>;
}
