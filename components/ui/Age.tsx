import type { ReactNode } from 'react';
import { useClockText } from '@/components/data/clock';
import { formatAge } from '@/lib/kube/duration';

/** How long ago something was, kept current. */
export function Age({ since }: { since: string | number | null | undefined }): ReactNode {
  const moment = since ? new Date(since) : undefined;
  const text = useClockText((now) => (moment ? formatAge(now - moment.getTime()) : '–'));
  return (
    <time dateTime={moment?.toISOString()} title={moment?.toLocaleString()} style={{ whiteSpace: 'nowrap' }}>
      {text}
    </time>
  );
}
