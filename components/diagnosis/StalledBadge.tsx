import type { ReactNode } from 'react';
import { Status } from '@/components/ui/Status';
import type { GroupRow } from '@/lib/views/group-row';

export function StalledBadge({ group }: { group: GroupRow }): ReactNode {
  const stalled = group.notices.some(({ kind }) => kind === 'ProgressDeadlineExceeded');
  return stalled && <Status tone="error">Stalled</Status>;
}
