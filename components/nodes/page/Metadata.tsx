import Box from '@mui/material/Box';
import Chip from '@mui/material/Chip';
import Paper from '@mui/material/Paper';
import Typography from '@mui/material/Typography';
import { upperFirst } from 'es-toolkit';
import { useQueryState } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { ActionButton } from '@/components/ui/ActionButton';
import { NODE, type Node } from '@/lib/kube/node';
import { formatTaint, taintId } from '@/lib/kube/taints';
import type { Origin, Origins } from '@/lib/features/nodes/origins';
import { Section } from '@/components/ui/Section';
import { need } from '@/lib/capi/rights';

const MetadataDialog = lazy(() => import('./MetadataDialog'));

const MARKS: Record<Origin, { label: string; title: string }> = {
  always: { label: 'group puts it back', title: 'Cluster API restores it as soon as it is changed.' },
  'new-nodes': { label: 'group sets it on new nodes', title: 'A change holds until the node is re-created.' },
};

function entriesOf(node: Node, field: keyof Origins): { id: string; text: string }[] {
  return field === 'labels'
    ? Object.entries(node.labels).map(([key, value]) => ({ id: key, text: value ? `${key}=${value}` : key }))
    : node.taints.map((taint) => ({ id: taintId(taint), text: formatTaint(taint) }));
}

/** A node's labels, or its taints. */
export function Metadata({
  node,
  field,
  origins,
}: {
  node: Node;
  field: keyof Origins;
  origins: Origins;
}): ReactNode {
  const [dialog, setDialog] = useQueryState('dialog');
  const entries = entriesOf(node, field);
  const marks = new Map(Object.entries(origins[field]).map(([id, origin]) => [id, MARKS[origin]]));
  return (
    <Section
      title={upperFirst(field)}
      action={
        <ActionButton
          obstacle={useWriteObstacle('workload')(need('patch', NODE, node.name))}
          onClick={() => void setDialog(field, NEW_HISTORY_ENTRY)}
        >
          Edit {field}
        </ActionButton>
      }
    >
      <Paper variant="outlined" sx={{ px: 1.5, py: 1, overflowWrap: 'anywhere' }}>
        {entries.length === 0 && <Box sx={{ color: 'text.secondary' }}>No {field}</Box>}
        <Box component="ul" sx={{ m: 0, p: 0, listStyle: 'none', lineHeight: 1.8 }}>
          {entries.map(({ id, text }) => (
            <li key={id}>
              {text}{' '}
              {marks.has(id) && <Chip variant="outlined" {...marks.get(id)} sx={{ ml: 0.5, height: 20 }} />}
            </li>
          ))}
        </Box>
      </Paper>
      <Typography variant="body2" color="textSecondary">
        {upperFirst(field)} edited here are lost when the node is re-created.
      </Typography>
      <Suspense>
        {dialog === field && (
          <MetadataDialog field={field} node={node} onClose={() => void setDialog(null)} />
        )}
      </Suspense>
    </Section>
  );
}
