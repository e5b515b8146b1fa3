'use client';

import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import Skeleton from '@mui/material/Skeleton';
import { noop } from 'es-toolkit';
import { lazy, Suspense, type ReactNode } from 'react';
import { useLive, usePolledList } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { useLocalListing } from '@/components/data/local-listing';
import { GroupActions } from '@/components/groups/GroupActions';
import { GroupDialogs } from '@/components/groups/GroupDialogs';
import { GroupFacts, GroupMarks, isHosted, ReadyCount } from '@/components/groups/GroupFacts';
import { GroupLines } from '@/components/groups/GroupLines';
import { GroupStatus } from '@/components/groups/GroupStatus';
import HistoryTab from '@/components/history/HistoryTab';
import { useRollout } from '@/components/rollouts/useRollout';
import { Breadcrumb } from '@/components/ui/Breadcrumb';
import { Section, TWO_COLUMNS } from '@/components/ui/Section';
import { QueryError, StateNotice } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { NodeTiles } from './NodeTiles';
import { TimelineTable } from './TimelineTable';
import { Workloads } from './Workloads';

const ReadyChart = lazy(() => import('./ReadyChart'));

const PANEL = { display: 'grid', gap: 0.5, p: 1.5, typography: 'body2' };

function Body({ group }: { group: GroupRow }): ReactNode {
  const { name, kind, topology } = group;
  const cluster = useCluster();
  const rollout = useRollout(group);
  const timeline = useLocalListing(
    (view) => clusterUrl(cluster, 'groups/:group/timeline', { ...view, group: name, kind }),
    usePolledList,
  );
  const past = timeline.query.data;
  const chartSkeleton = <Skeleton variant="rounded" height={220} />;
  return (
    <>
      <Box
        sx={{
          display: 'flex',
          flexWrap: 'wrap',
          alignItems: 'center',
          justifyContent: 'space-between',
          gap: 1,
        }}
      >
        <Breadcrumb list="groups" title={name}>
          <ReadyCount group={group} />
          <GroupStatus group={group} />
          <GroupMarks group={group} />
        </Breadcrumb>
        <GroupActions group={group} rollout={rollout} />
      </Box>
      <Paper variant="outlined" sx={PANEL}>
        <GroupFacts group={group} rollout={rollout} />
        <GroupLines all group={group} rollout={rollout} notices={group.notices} />
      </Paper>
      {past?.total !== null && (
        <Section title="Ready nodes over time">
          <Suspense fallback={chartSkeleton}>
            {past ? (
              <ReadyChart {...past} now={timeline.query.dataUpdatedAt} />
            ) : (
              !timeline.query.error && chartSkeleton
            )}
          </Suspense>
        </Section>
      )}
      {!isHosted(group) && (
        <Section title="Nodes">
          <NodeTiles group={name} />
        </Section>
      )}
      <Box sx={TWO_COLUMNS}>
        <Section title="Timeline">
          <TimelineTable list={timeline} />
        </Section>
        <Section title="Workloads">
          <Workloads group={group} />
        </Section>
      </Box>
      <Section title="History">
        <Paper variant="outlined" sx={PANEL}>
          <HistoryTab
            group={{ name, kind, topology }}
            readAgainOn={[past?.changedAt.at(-1), group.version, group.size, group.image]}
            dirty={false}
            onRolledBack={noop}
          />
        </Paper>
      </Section>
    </>
  );
}

export function GroupPage({ name }: { name: string }): ReactNode {
  const query = useLive(clusterUrl(useCluster(), 'groups'));
  const { data, error } = query;
  const group = data?.items.find((each) => each.name === name);
  const isLoading = !error && (!data || data.sources.groups.state === 'loading');
  return (
    <>
      {!group && <Breadcrumb list="groups" title={name} />}
      <QueryError query={query} />
      <StateNotice subject="Node groups" freshness={data?.sources.groups} />
      {group && <StateNotice subject="Nodes" freshness={data?.sources.nodes} />}
      {group ? <Body group={group} /> : isLoading && <Skeleton variant="rounded" height={360} />}
      {!group && !isLoading && typeof data?.total === 'number' && (
        <Alert severity="info">This cluster has no group {name}. It may have been deleted.</Alert>
      )}
      <GroupDialogs />
    </>
  );
}
