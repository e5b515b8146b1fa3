import type { ReactNode } from 'react';
import { Age } from '@/components/ui/Age';
import { Status } from '@/components/ui/Status';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';

export function Summary({ diagnosis: { severity, summary, since } }: { diagnosis: Diagnosis }): ReactNode {
  return (
    <Status tone={severity === 'info' ? 'waiting' : severity}>
      <span style={{ overflowWrap: 'anywhere' }}>{summary}</span>
      {since && (
        <b>
          {' · for '}
          <Age since={since} />
        </b>
      )}
    </Status>
  );
}
