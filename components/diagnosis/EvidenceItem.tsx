import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { EventTable } from '@/components/activity/EventTable';
import { YamlLink } from '@/components/resources/YamlLink';
import { CodeBlock } from '@/components/ui/CodeBlock';
import type { EvidenceView } from '@/lib/features/diagnosis/diagnosis-view';
import { WorkloadObjectLink } from './WorkloadObjectLink';

export function EvidenceItem({
  evidence,
  withEvents,
}: {
  evidence: EvidenceView;
  withEvents: boolean;
}): ReactNode {
  const { on, object, lines } = evidence;
  return (
    <Box sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 0.5 }}>
      <div>
        {object.kind}{' '}
        {on === 'management' ? (
          <YamlLink object={object}>{object.name}</YamlLink>
        ) : (
          <WorkloadObjectLink object={object} underline="always" />
        )}
      </div>
      <CodeBlock
        label={`the evidence of ${object.kind} ${object.name}`}
        text={lines.join('\n') || 'No conditions'}
      />
      {withEvents && <EventTable on={on} object={object} label={`${object.kind} events`} />}
    </Box>
  );
}
