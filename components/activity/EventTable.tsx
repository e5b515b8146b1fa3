import type { ReactNode } from 'react';
import { useLocalListing } from '@/components/data/local-listing';
import { usePolledList } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { Age } from '@/components/ui/Age';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { KubeEvent } from '@/lib/kube/event';

interface Props {
  on: 'workload' | 'management';
  /** The UID leaves out the events of an earlier object of the same name. */
  object: { kind: string; name: string; namespace?: string; uid?: string };
  /** Tells two tables on one page apart: "Machine events". */
  label?: string;
}

const COLUMNS: Column<KubeEvent>[] = [
  {
    label: 'Reason',
    sort: 'reason',
    cell: ({ warning, reason }) => <Status tone={warning ? 'warning' : 'info'}>{reason}</Status>,
  },
  { label: 'Message', cell: ({ message }) => <span style={{ overflowWrap: 'anywhere' }}>{message}</span> },
  { label: 'From', cell: ({ source }) => source && <span style={{ whiteSpace: 'nowrap' }}>{source}</span> },
  { label: 'Count', sort: 'count', align: 'right', cell: ({ count }) => count },
  { label: 'Last seen', sort: 'lastSeenAt', align: 'right', cell: (row) => <Age since={row.lastSeenAt} /> },
];

/** The events of one object, newest first. */
export function EventTable({
  on,
  object: { kind, name, namespace, uid },
  label = 'Events',
}: Props): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing(
    (query) => clusterUrl(cluster, 'events', { ...query, on, kind, name, namespace, uid }),
    usePolledList,
  );
  return (
    <DataTable
      label={label}
      list={list}
      columns={COLUMNS}
      keyOf={(event) => event.uid}
      empty={<EmptyState title="No recent events">A cluster usually keeps them for an hour.</EmptyState>}
    />
  );
}
