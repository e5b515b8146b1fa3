import type { ReactNode } from 'react';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { Age } from '@/components/ui/Age';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { DialogLink } from '@/components/ui/DialogLink';
import { EmptyState } from '@/components/ui/EmptyState';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { isClusterApi } from '@/lib/capi/ownership';
import { objectQuery, parseKind } from '@/lib/features/resources/address';
import type { ResourceRow } from '@/lib/features/resources/resource-row';

function statusOf({ note, deleting, phase, ready }: ResourceRow): ReactNode {
  if (note) return <Status tone="warning">{note}</Status>;
  if (deleting) return <Status tone="busy">Deleting</Status>;
  if (ready === null) return phase && <Status tone="info">{phase}</Status>;
  if (ready) return <Status tone={phase?.startsWith('Scaling') ? 'busy' : 'good'}>{phase ?? 'Ready'}</Status>;
  return <Status tone="warning">{phase ? `${phase}, not ready` : 'Not ready'}</Status>;
}

/** The objects of one kind, named as in `Machine.cluster.x-k8s.io`. */
export function ResourceTable({ kindName, scope }: { kindName: string; scope?: 'all' }): ReactNode {
  const cluster = useCluster();

  const kind = parseKind(kindName);
  const list = useListing((query) =>
    clusterUrl(cluster, 'resources/:kind', { ...query, kind: kindName, scope }),
  );

  const columns: Column<ResourceRow>[] = [
    {
      label: 'Name',
      sort: 'name',
      cell: ({ name, namespace }) => (
        <DialogLink query={objectQuery({ ...kind, name, namespace: namespace ?? undefined })}>
          {name}
        </DialogLink>
      ),
    },
    { label: 'Namespace', sort: 'namespace', cell: ({ namespace }) => namespace },
    { label: 'Cluster', sort: 'cluster', cell: (row) => row.cluster },
    { label: 'Status', sort: 'ready', cell: statusOf },
    { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
  ];
  return (
    <DataTable
      label="Objects"
      list={list}
      columns={columns.filter(({ sort }) => sort !== 'cluster' || isClusterApi(kind))}
      keyOf={({ namespace, name }) => `${namespace}/${name}`}
      empty={<EmptyState title={`There is no ${kind.kind} here`} />}
    />
  );
}
