import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useLocalListing } from '@/components/data/local-listing';
import { useCluster } from '@/components/data/url-state';
import { apiUrl } from '@/lib/urls';
import type { PodRow } from '@/lib/views/pod-row';
import { POD_COLUMNS } from './columns';
import { PodList } from './PodList';

const COLUMNS = POD_COLUMNS.filter(({ sort }) => sort !== 'node');

/** The pods of one node. */
export function PodTable({ node }: { node: string }): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing<PodRow>(useLive, (query) =>
    apiUrl.cluster(cluster, ['pods'], { ...query, node }),
  );
  return <PodList list={list} columns={COLUMNS} emptyTitle="This node has no pods" />;
}
