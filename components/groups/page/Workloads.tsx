import type { ReactNode } from 'react';
import { usePolledList } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { useLocalListing } from '@/components/data/local-listing';
import { WorkloadObjectLink } from '@/components/diagnosis/WorkloadObjectLink';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { GroupWorkload } from '@/lib/features/capacity/view';
import { formatAmount } from '@/lib/kube/quantity';
import { qualifiedName } from '@/lib/plan/subject';

const COLUMNS: Column<GroupWorkload>[] = [
  { label: 'Workload', sort: 'name', cell: (workload) => <WorkloadObjectLink object={workload} /> },
  { label: 'Kind', sort: 'kind', cell: ({ kind }) => kind },
  {
    label: 'Ready here',
    sort: 'pods',
    align: 'right',
    cell: ({ ready, pods }) =>
      ready < pods ? <Status tone="warning">{`${ready}/${pods}`}</Status> : `${ready}/${pods}`,
  },
  { label: 'CPU requests', sort: 'cpu', align: 'right', cell: ({ cpu }) => formatAmount('cpu', cpu) },
  {
    label: 'Memory requests',
    sort: 'memory',
    align: 'right',
    cell: ({ memory }) => formatAmount('memory', memory),
  },
];

export function Workloads({ group: { name, kind } }: { group: { name: string; kind: string } }): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing(
    (view) => clusterUrl(cluster, 'groups/:group/workloads', { ...view, group: name, kind }),
    usePolledList,
  );
  return (
    <DataTable
      label="Workloads"
      list={list}
      columns={COLUMNS}
      keyOf={(workload) => `${workload.kind}/${qualifiedName(workload)}`}
      empty={<EmptyState title="No pod runs on this group" />}
    />
  );
}
