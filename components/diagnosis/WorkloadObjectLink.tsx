import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { PageLink } from '@/components/ui/PageLink';
import { pageUrl } from '@/lib/api/urls';
import { qualifiedName, type Subject } from '@/lib/plan/subject';

/** An object of the workload cluster. Only nodes and pods have a place to link to. */
export function WorkloadObjectLink({ object }: { object: Subject }): ReactNode {
  const cluster = useCluster();
  const name = qualifiedName(object);
  if (object.kind === 'Node') return <PageLink href={pageUrl.node(cluster, name)}>{name}</PageLink>;
  return object.kind === 'Pod' ? (
    <PageLink href={pageUrl.cluster(cluster, 'pods', { cause: name })}>{name}</PageLink>
  ) : (
    name
  );
}
