import type { LinkProps } from '@mui/material/Link';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { PageLink } from '@/components/ui/PageLink';
import { pageUrl } from '@/lib/api/urls';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { qualifiedName, type Subject } from '@/lib/plan/subject';

const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Job', 'CronJob'];

function addressOf(cluster: ClusterRef, object: Subject): string | undefined {
  const { kind, name, namespace } = object;
  if (kind === 'Node') return pageUrl.node(cluster, name);
  if (kind === 'Pod') return pageUrl.cluster(cluster, 'pods', { cause: qualifiedName(object) });
  return WORKLOADS.includes(kind) ? pageUrl.cluster(cluster, 'pods', { namespace, q: name }) : undefined;
}

/** An object of the workload cluster. A workload leads to its pods, and some kinds have no place to link to. */
export function WorkloadObjectLink({
  object,
  ...props
}: { object: Subject } & Pick<LinkProps, 'target' | 'underline'>): ReactNode {
  const href = addressOf(useCluster(), object);
  const name = qualifiedName(object);
  return href ? (
    <PageLink href={href} {...props}>
      {name}
    </PageLink>
  ) : (
    name
  );
}
