import Box from '@mui/material/Box';
import Breadcrumbs from '@mui/material/Breadcrumbs';
import Button from '@mui/material/Button';
import Paper from '@mui/material/Paper';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { SubjectMenu } from '@/components/ranking/SubjectMenu';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageLink } from '@/components/ui/PageLink';
import { SearchField } from '@/components/ui/SearchField';
import { clusterUrl } from '@/lib/api/route-url';
import { placementNeed } from '@/lib/features/placement/needs';
import { isOutOfSync, type WorkloadRow } from '@/lib/features/placement/view';
import { labelOf, type WorkloadId } from '@/lib/features/placement/workload';
import { pageUrl } from '@/lib/api/urls';
import { WORKLOAD_COLUMNS } from './columns';
import { NamespaceTerms } from './RuleText';
import { StuckWorkload } from './StuckWorkload';

/** One namespace: its terms, what is stuck in it, and its workloads. */
export function NamespacePanel({ name }: { name: string }): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const [, setEdit] = useQueryState('edit');
  const obstacleTo = useWriteObstacle('workload', name);
  const list = useListing((query) =>
    clusterUrl(cluster, 'placement/:namespace', { ...query, namespace: name }),
  );
  const listing = list.query.data;
  const outOfSync = listing?.namespace.counts?.outOfSync ?? 0;

  const edit = (...workload: string[]): void =>
    void setEdit([name, ...workload].join('/'), NEW_HISTORY_ENTRY);
  const sync = (workload?: WorkloadId): void =>
    review({ cluster, change: { type: 'sync-placement', namespace: name, workload } });
  const actions: Column<WorkloadRow> = {
    label: 'Actions',
    labelHidden: true,
    align: 'right',
    cell: (row) => (
      <Box sx={{ whiteSpace: 'nowrap' }}>
        {isOutOfSync(row.sync) && (
          <ActionButton
            obstacle={obstacleTo(placementNeed(name, row))}
            onClick={() => sync({ kind: row.kind, name: row.name })}
          >
            Sync
          </ActionButton>
        )}
        <Button onClick={() => edit(row.kind, row.name)}>Edit terms</Button>
        <SubjectMenu namespace={name} kind={row.kind} name={row.name} />
      </Box>
    ),
  };

  return (
    <>
      <Breadcrumbs aria-label="Level">
        <PageLink href={pageUrl.cluster(cluster, 'placement')}>Namespaces</PageLink>
        <Typography color="textPrimary">{name}</Typography>
      </Breadcrumbs>
      {(listing || !list.query.error) && (
        <Paper
          component="section"
          aria-label={`Namespace ${name}`}
          variant="outlined"
          sx={{ display: 'flex', alignItems: 'start', gap: 2, p: 2 }}
        >
          <Box sx={{ flex: 1, minWidth: 0, typography: 'body2' }}>
            <Typography variant="h2">
              Terms for {listing?.namespace.rule?.skipDaemonSets ? 'the workloads' : 'every workload'} in{' '}
              {name}
            </Typography>
            {listing ? <NamespaceTerms {...listing.namespace} /> : <Skeleton width={240} />}
          </Box>
          {outOfSync > 1 && (
            <ActionButton
              variant="outlined"
              obstacle={obstacleTo(
                ...(listing?.items.filter((row) => isOutOfSync(row.sync)) ?? []).map((row) =>
                  placementNeed(name, row),
                ),
              )}
              onClick={() => sync()}
            >
              Sync all {outOfSync}
            </ActionButton>
          )}
          <Button variant="contained" onClick={() => edit()}>
            Edit terms
          </Button>
        </Paper>
      )}
      {listing?.items
        .filter(({ progress }) => progress === 'pending' || progress === 'failed')
        .map((row) => (
          <StuckWorkload key={labelOf(row)} namespace={name} row={row} />
        ))}
      <SearchField label="Search workloads" />
      <DataTable
        label="Workloads"
        list={list}
        columns={[...WORKLOAD_COLUMNS, actions]}
        keyOf={labelOf}
        empty={<EmptyState title="This namespace has no Deployment, StatefulSet, DaemonSet or CronJob" />}
      />
    </>
  );
}
