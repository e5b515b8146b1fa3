import type { ReactNode } from 'react';
import { useLocalListing } from '@/components/data/local-listing';
import { useCluster } from '@/components/data/cluster';
import { clusterUrl } from '@/lib/api/route-url';
import { POD_COLUMNS } from './columns';
import { PodList } from './PodList';

const COLUMNS = POD_COLUMNS.filter(({ sort }) => sort !== 'node');

/** The pods of one node. */
export function PodTable({ node }: { node: string }): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing((query) => clusterUrl(cluster, 'pods', { ...query, node }));
  return <PodList list={list} columns={COLUMNS} emptyTitle="This node has no pods" />;
}
