import type { ReactNode } from 'react';
import { Age } from '@/components/ui/Age';
import { Status } from '@/components/ui/Status';
import type { DiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';

export function Summary({
  diagnosis: { severity, summary, since },
}: {
  diagnosis: DiagnosisView;
}): ReactNode {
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
