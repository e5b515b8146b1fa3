import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/url-state';
import { EventTable } from '@/components/events/EventTable';
import { YamlLink } from '@/components/resources/YamlLink';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { PageLink } from '@/components/ui/PageLink';
import type { Evidence } from '@/lib/diagnosis/diagnosis';
import { pageUrl } from '@/lib/urls';

function Source({ on, object }: Evidence): ReactNode {
  const cluster = useCluster();
  const { kind, name, namespace } = object;
  if (on === 'management') return <YamlLink object={object}>{name}</YamlLink>;
  if (kind === 'Node') return <PageLink href={pageUrl.node(cluster, name)}>{name}</PageLink>;
  const key = `${namespace}/${name}`;
  return kind === 'Pod' ? (
    <PageLink href={pageUrl.cluster(cluster, 'pods', { cause: key })}>{key}</PageLink>
  ) : (
    key
  );
}

export function EvidenceItem({
  evidence,
  withEvents,
}: {
  evidence: Evidence;
  withEvents: boolean;
}): ReactNode {
  const { on, object, lines } = evidence;
  return (
    <Box sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 0.5 }}>
      <div>
        {object.kind} <Source {...evidence} />
      </div>
      <CodeBlock
        label={`the evidence of ${object.kind} ${object.name}`}
        text={lines.join('\n') || 'No conditions'}
      />
      {withEvents && <EventTable on={on} object={object} label={`${object.kind} events`} />}
    </Box>
  );
}
