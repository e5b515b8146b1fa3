import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/url-state';
import { Age } from '@/components/ui/Age';
import type { Column } from '@/components/ui/DataTable';
import { PageLink } from '@/components/ui/PageLink';
import { Status, type Tone } from '@/components/ui/Status';
import { pageUrl } from '@/lib/urls';
import type { NodeRow, NodeStatus } from '@/lib/views/node-row';

const TONES: Record<NodeStatus, Tone> = {
  Ready: 'good',
  NotReady: 'error',
  'Node missing': 'error',
  Provisioning: 'waiting',
  Deleting: 'busy',
  Unknown: 'unknown',
};

function NodeLink({ name }: { name: string }): ReactNode {
  return <PageLink href={pageUrl.node(useCluster(), name)}>{name}</PageLink>;
}

function NodeState({ status, hasNode, cordoned, outdated }: NodeRow): ReactNode {
  const words = [
    status,
    status === 'Provisioning' && !hasNode && 'no node yet',
    cordoned && 'cordoned',
    outdated && 'outdated',
  ];
  return <Status tone={TONES[status]}>{words.filter(Boolean).join(', ')}</Status>;
}

export const NODE_COLUMNS: Column<NodeRow>[] = [
  { label: 'Node', sort: 'name', cell: ({ name }) => <NodeLink name={name} /> },
  { label: 'Status', sort: 'status', cell: (row) => <NodeState {...row} /> },
  { label: 'Version', sort: 'version', cell: ({ version }) => version },
  { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
];
