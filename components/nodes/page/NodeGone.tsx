import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import { maxBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useLive, usePolled } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { PageLink } from '@/components/ui/PageLink';
import { clusterUrl } from '@/lib/api/route-url';
import { pageUrl } from '@/lib/api/urls';
import type { NodeDetail } from '@/lib/features/nodes/detail';
import { isLocal } from '@/lib/kube/cluster-ref';

/** `last` is what the page showed before. Without it, the name tells the group. */
export function NodeGone({ name, last }: { name: string; last?: NodeDetail }): ReactNode {
  const cluster = useCluster();
  const groups = useLive(isLocal(cluster) ? undefined : clusterUrl(cluster, 'groups')).data?.items ?? [];
  const namesakes = groups.filter(({ objectName }) => name.startsWith(`${objectName}-`));
  const group = last?.row?.group ?? maxBy(namesakes, ({ objectName }) => objectName?.length ?? 0)?.name;
  const timeline =
    usePolled(group ? clusterUrl(cluster, 'groups/:group/timeline', { group, q: name }) : undefined).data
      ?.items ?? [];
  const newest = useLive(
    group
      ? clusterUrl(cluster, 'nodes', { group, include: 'machines', sort: '-createdAt', limit: 1 })
      : undefined,
  ).data?.items[0];

  const departure = timeline.find((entry) => entry.kind === 'machine-removed' && entry.node === name);
  const [recorded] = timeline.flatMap((entry) =>
    entry.kind === 'machine-added' && entry.replaces === name ? entry.node : [],
  );
  const isLater = Date.parse(newest?.createdAt ?? '') >= Date.parse(last?.machine?.deletedAt ?? '');
  const successor = recorded ?? (isLater ? newest?.name : undefined);
  const link = (href: string, text: string): ReactNode => (
    <PageLink href={href} color="inherit" underline="always">
      {text}
    </PageLink>
  );
  return (
    <Alert severity="info">
      <AlertTitle sx={{ mb: 0 }}>
        {(last ?? departure)
          ? 'This machine is gone'
          : `There is no node ${name}. It may have been replaced.`}
      </AlertTitle>
      {departure?.message}{' '}
      {successor && <>Its successor is {link(pageUrl.node(cluster, successor), successor)}. </>}
      {group && (
        <>The page of {link(pageUrl.group(cluster, group), group)} shows the nodes that the group has now.</>
      )}
    </Alert>
  );
}
