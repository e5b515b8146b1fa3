'use client';

import Add from '@mui/icons-material/Add';
import Alert from '@mui/material/Alert';
import Skeleton from '@mui/material/Skeleton';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { useQueryStates } from 'nuqs';
import { lazy, memo, Suspense, useId, type ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { FreezeButton } from '@/components/rollouts/Freeze';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { ActionButton } from '@/components/ui/ActionButton';
import { EmptyState } from '@/components/ui/EmptyState';
import { QueryError, StateNotice } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { groupNeed } from '@/lib/capi/rights';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { GROUP_DIALOG_PARAMS } from './dialog-params';
import { GroupCard, PURPOSES } from './GroupCard';
import { GroupsMenu } from './GroupsMenu';

const ConfigureDialog = lazy(() => import('./dialog/ConfigureDialog'));
const AddDialog = lazy(() => import('./dialog/AddDialog'));

const MoveDialog = lazy(() => import('@/components/operations/start/MoveDialog'));

/** A row keeps its identity until it changes, so one node's trouble redraws one card. */
const Card = memo(GroupCard);

interface SectionProps {
  title: string;
  /** `undefined` while they load. */
  groups: GroupRow[] | undefined;
  empty: string;
  children?: ReactNode;
}

function GroupSection({ title, groups, empty, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <Stack component="section" aria-labelledby={id} aria-busy={!groups} spacing={1}>
      <Typography id={id} variant="h2">
        {title}
      </Typography>
      {groups?.map((group) => <Card key={`${group.kind}/${group.name}`} group={group} />) ?? (
        <Skeleton variant="rounded" height={68} />
      )}
      {groups?.length === 0 && <EmptyState title={empty} />}
      {children}
    </Stack>
  );
}

export function GroupsPage(): ReactNode {
  const [params, setParams] = useQueryStates(GROUP_DIALOG_PARAMS);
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
  const close = (): void => void setParams(null);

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
      {(groups || loading) && (
        <>
          <GroupSection
            title="Control Plane"
            groups={groups?.filter(({ role }) => role === 'control-plane')}
            empty="This cluster has no control plane object"
          />
          <GroupSection
            title="Workers"
            groups={groups?.filter(({ role }) => role !== 'control-plane')}
            empty="No worker groups yet"
          >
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
          </GroupSection>
        </>
      )}
      <Suspense>
        {params.dialog === 'configure' && params.group && (
          <ConfigureDialog name={params.group} kind={params.kind ?? undefined} onClose={close} />
        )}
        {params.dialog === 'add' && (
          <AddDialog name={params.name ?? undefined} source={params.group ?? undefined} onClose={close} />
        )}
        {params.dialog === 'move' && params.group && <MoveDialog group={params.group} onClose={close} />}
      </Suspense>
    </NodeManagement>
  );
}
