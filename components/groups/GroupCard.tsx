import ChevronRight from '@mui/icons-material/ChevronRight';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import ButtonBase from '@mui/material/ButtonBase';
import Paper from '@mui/material/Paper';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import { union, without } from 'es-toolkit';
import { parseAsArrayOf, parseAsString, useQueryState, useQueryStates } from 'nuqs';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { GroupDiagnoses } from '@/components/diagnosis/GroupDiagnoses';
import { YamlLink } from '@/components/resources/YamlLink';
import { useReview } from '@/components/review/ReviewProvider';
import { RolloutLine } from '@/components/rollouts/RolloutLine';
import { useRollout } from '@/components/rollouts/useRollout';
import { ActionMenu, type MenuAction } from '@/components/ui/ActionMenu';
import { groupNeed, need } from '@/lib/capi/rights';
import type { WellKnownGroup } from '@/lib/capi/group';
import { groupAnchor } from '@/lib/api/urls';
import type { GroupRow } from '@/lib/features/groups/group-row';
import type { GroupActionKind } from '@/lib/features/nodes/kinds';
import type { Segment } from '@/lib/capi/segment';
import { GROUP_DIALOG_PARAMS } from './dialog-params';
import { FamilyLine } from './family/FamilyLine';
import { GroupBadges, GroupFacts, ReadyCount } from './GroupFacts';
import { StatusBar } from './StatusBar';

const GroupNodes = lazy(() => import('./GroupNodes'));

export const PURPOSES: Record<WellKnownGroup, string> = {
  infra: 'The preferred home of ingress and monitoring, which may spill over to other groups.',
  default: 'Runs applications.',
};

const OPEN_GROUPS = parseAsArrayOf(parseAsString).withDefault([]);

interface MenuProps {
  group: GroupRow;
  rolloutActions: MenuAction[];
}

function GroupMenu({ group, rolloutActions }: MenuProps): ReactNode {
  const { name, kind, role, activity } = group;
  const cluster = useCluster();
  const review = useReview();
  const [, setDialog] = useQueryStates(GROUP_DIALOG_PARAMS);
  const notAWorker =
    role === 'control-plane'
      ? 'A cluster has exactly one control plane.'
      : role === 'pool' && 'Not supported for a MachinePool.';
  const obstacleTo = useWriteObstacle('management');
  const obstacle = (verb: 'create' | 'delete'): MenuAction['obstacle'] =>
    obstacleTo(groupNeed(verb, group, cluster.name)) ??
    (notAWorker || (activity === 'Deleting' && 'It is being deleted.'));
  const nodeObstacle =
    useWriteObstacle('workload')(need('patch', { group: '', kind: 'Node' })) ??
    (group.nodes === 0 && 'It has no nodes.');
  const onNodes = (label: string, type: GroupActionKind): MenuAction => ({
    label,
    obstacle: nodeObstacle,
    onSelect: () => review({ cluster, change: { type, group: { name, kind } } }),
  });
  return (
    <ActionMenu
      label={`Actions for ${name}`}
      actions={[
        ...rolloutActions,
        onNodes('Cordon group', 'cordon-group'),
        onNodes('Uncordon group', 'uncordon-group'),
        onNodes('Drain group', 'drain-group'),
        {
          label: 'Move to a new group',
          obstacle: obstacle('create') || obstacle('delete'),
          onSelect: () => void setDialog({ dialog: 'move', group: name }, NEW_HISTORY_ENTRY),
        },
        {
          label: 'Clone group',
          obstacle: obstacle('create'),
          onSelect: () => void setDialog({ dialog: 'add', group: name }, NEW_HISTORY_ENTRY),
        },
        {
          label: 'Delete group',
          obstacle: obstacle('delete'),
          onSelect: () => review({ cluster, change: { type: 'delete-group', group: { name, kind } } }),
        },
      ]}
    />
  );
}

/** The browser looks for a link's anchor before the cards are there. */
function scrollIfLinked(card: HTMLElement | null): void {
  if (card && window.location.hash === `#${card.id}`) card.scrollIntoView({ block: 'center' });
}

export function GroupCard({ group }: { group: GroupRow }): ReactNode {
  const { name, kind, wellKnown, notices } = group;
  const [, setDialog] = useQueryStates(GROUP_DIALOG_PARAMS);
  const [opened, setOpened] = useQueryState('open', OPEN_GROUPS);
  const [segment, setSegment] = useState<Segment>();
  const rollout = useRollout(group);

  const open = opened.includes(name);
  const setOpen = (on: boolean): void =>
    void setOpened((names) => (on ? union(names, [name]) : without(names, name)));

  return (
    <Paper
      component="section"
      id={groupAnchor(name)}
      ref={scrollIfLinked}
      aria-label={name}
      variant="outlined"
      sx={{ overflow: 'clip' }}
    >
      <Box
        sx={{
          display: 'flex',
          flexWrap: 'wrap',
          alignItems: 'center',
          columnGap: 2,
          rowGap: 0.5,
          p: 1,
          pb: 0.25,
        }}
      >
        <Typography variant="h3" sx={{ width: { xs: '100%', sm: 230 } }}>
          <ButtonBase
            aria-expanded={open}
            onClick={() => setOpen(!open)}
            sx={{
              font: 'inherit',
              textAlign: 'left',
              gap: 0.5,
              py: 0.5,
              pr: 1,
              borderRadius: 1,
              overflowWrap: 'anywhere',
            }}
          >
            <ChevronRight fontSize="small" sx={{ rotate: open ? '90deg' : undefined }} />
            {name}
          </ButtonBase>
        </Typography>
        <ReadyCount group={group} />
        <StatusBar
          segments={group.segments}
          selected={open ? segment : undefined}
          onSelect={(next) => {
            setSegment(next);
            setOpen(true);
          }}
        />
        <GroupBadges group={group} />
        <Box sx={{ ml: 'auto', display: 'flex', gap: 0.5, alignItems: 'center' }}>
          {rollout.row?.object && (
            <Box sx={{ mr: 1, typography: 'body2' }}>
              <YamlLink object={rollout.row.object} />
            </Box>
          )}
          <Button
            variant="outlined"
            onClick={() => void setDialog({ dialog: 'configure', group: name, kind }, NEW_HISTORY_ENTRY)}
          >
            Group Configuration
          </Button>
          <GroupMenu group={group} rolloutActions={Object.values(rollout.actions)} />
        </Box>
      </Box>
      <Box sx={{ display: 'grid', gap: 0.25, pl: 3.75, pr: 1, pb: 1, typography: 'body2' }}>
        <GroupFacts group={group} />
        {wellKnown && <Box sx={{ color: 'text.secondary' }}>{PURPOSES[wellKnown]}</Box>}
        <FamilyLine group={group} />
        <RolloutLine rollout={rollout} />
        <GroupDiagnoses group={name} kind={kind} notices={notices} />
      </Box>
      {open && (
        <Suspense fallback={<Skeleton variant="rectangular" height={144} />}>
          <GroupNodes
            key={segment}
            group={name}
            segment={segment}
            onClearSegment={() => setSegment(undefined)}
          />
        </Suspense>
      )}
    </Paper>
  );
}
