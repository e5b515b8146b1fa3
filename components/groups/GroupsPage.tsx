'use client';

import Add from '@mui/icons-material/Add';
import Alert from '@mui/material/Alert';
import Paper from '@mui/material/Paper';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import { useQueryStates } from 'nuqs';
import { memo, useId, type ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { Proposals, useProposals } from '@/components/git/Proposals';
import { FreezeButton } from '@/components/rollouts/Freeze';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { ActionButton } from '@/components/ui/ActionButton';
import { EmptyState } from '@/components/ui/EmptyState';
import { QueryError, StateNotice } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { groupNeed } from '@/lib/capi/rights';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { GROUP_DIALOG_PARAMS } from './dialog-params';
import { GroupDialogs } from './GroupDialogs';
import { PURPOSES } from './GroupFacts';
import { GroupHeadings, GroupRowView } from './GroupRows';
import { GroupsMenu } from './GroupsMenu';
import { SharedNotices, sharedNoticesOf } from './SharedNotices';

/** A row keeps its identity until it changes, so one node's trouble redraws one row. */
const Row = memo(GroupRowView);

interface SectionProps {
  title: string;
  /** `undefined` while they load. */
  groups: GroupRow[] | undefined;
  empty: string;
  shared: string;
}

function GroupSection({ title, groups, empty, shared }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} aria-busy={!groups}>
      <Typography
        id={id}
        variant="h2"
        sx={{
          pl: 4,
          py: 0.5,
          fontSize: '0.75rem',
          color: 'text.secondary',
          bgcolor: 'action.hover',
          borderTop: 1,
          borderColor: 'divider',
        }}
      >
        {title}
      </Typography>
      {groups?.map((group) => <Row key={`${group.kind}/${group.name}`} group={group} shared={shared} />) ?? (
        <Skeleton height={36} sx={{ mx: 4 }} />
      )}
      {groups?.length === 0 && <EmptyState title={empty} />}
    </section>
  );
}

export function GroupsPage(): ReactNode {
  const [, setParams] = useQueryStates(GROUP_DIALOG_PARAMS);
  const cluster = useCluster();
  const query = useLive(clusterUrl(cluster, 'groups'));
  const { data } = query;
  const groups = typeof data?.total === 'number' ? data.items : undefined;
  const loading = !query.error && (!data || data.sources.groups.state === 'loading');
  const addObstacle =
    useWriteObstacle('management')(
      groupNeed(
        'create',
        { kind: 'MachineDeployment', topology: groups?.some(({ topology }) => topology) },
        cluster.name,
      ),
    ) ??
    (!groups && 'The groups of this cluster are not known.');
  const missing = groups
    ? Object.entries(PURPOSES).filter(([name]) => !groups.some(({ wellKnown }) => wellKnown === name))
    : [];
  const add = (name?: string): void =>
    void setParams({ dialog: 'add', name: name ?? null }, NEW_HISTORY_ENTRY);
  const notices = sharedNoticesOf(groups ?? []);
  const shared = notices.map(({ message }) => message).join('\n');

  return (
    <NodeManagement
      page="groups"
      actions={
        <>
          <FreezeButton />
          <ActionButton variant="contained" startIcon={<Add />} obstacle={addObstacle} onClick={() => add()}>
            Add Worker Node Group
          </ActionButton>
          <GroupsMenu />
        </>
      }
    >
      <QueryError query={query} />
      <StateNotice subject="Node groups" freshness={data?.sources.groups} />
      {groups && <StateNotice subject="Nodes" freshness={data?.sources.nodes} />}
      <SharedNotices notices={notices} />
      <Proposals rows={useProposals()} />
      {(groups || loading) && (
        <Paper variant="outlined" sx={{ overflow: 'clip' }}>
          <GroupHeadings />
          <GroupSection
            title="Control Plane"
            groups={groups?.filter(({ role }) => role === 'control-plane')}
            empty="This cluster has no control plane object"
            shared={shared}
          />
          <GroupSection
            title="Workers"
            groups={groups?.filter(({ role }) => role !== 'control-plane')}
            empty="No worker groups yet"
            shared={shared}
          />
        </Paper>
      )}
      {missing.map(([name, purpose]) => (
        <Alert
          key={name}
          role="note"
          severity="info"
          variant="outlined"
          action={
            <ActionButton obstacle={addObstacle} onClick={() => add(name)}>
              Create {name}
            </ActionButton>
          }
        >
          There is no group {name}. {purpose}
        </Alert>
      ))}
      <GroupDialogs />
    </NodeManagement>
  );
}
