/** The figures and states in a group's heading. */
import Box from '@mui/material/Box';
import Chip from '@mui/material/Chip';
import type { ReactNode } from 'react';
import { StalledBadge } from '@/components/diagnosis/StalledBadge';
import { GroupCapacity } from '@/components/nodes/GroupCapacity';
import { GroupOperation } from '@/components/operations/OperationBanner';
import { Status } from '@/components/ui/Status';
import { describeOwner } from '@/lib/kube/gitops';
import { count } from '@/lib/base/text';
import type { GroupRow } from '@/lib/features/groups/group-row';

interface Props {
  group: GroupRow;
}

const PAUSES = { cluster: 'Cluster frozen', group: 'Paused', rollout: 'Rollouts paused' };

/** A hosted control plane has replicas, but no nodes. */
function isHosted({ role, machines, reportedReady }: GroupRow): boolean {
  return role === 'control-plane' && machines === 0 && reportedReady !== null;
}

export function ReadyCount({ group }: Props): ReactNode {
  const [ready, total] = isHosted(group) ? [group.reportedReady, group.desired] : [group.ready, group.nodes];
  return (
    <Box sx={{ minWidth: 92, fontWeight: 600, whiteSpace: 'nowrap', fontVariantNumeric: 'tabular-nums' }}>
      {ready === null ? <Status tone="unknown">Ready unknown</Status> : `${ready}/${total ?? ready} Ready`}
    </Box>
  );
}

export function GroupBadges({ group }: Props): ReactNode {
  const { activity, upToDate, desired, paused, owner, topology } = group;
  return (
    <>
      <StalledBadge group={group} />
      {activity === 'Outdated' && (
        <Status tone="waiting">Outdated machines wait to be deleted (OnDelete)</Status>
      )}
      {activity && activity !== 'Outdated' && (
        <Status tone="busy">{activity === 'Updating' ? `Updating ${upToDate}/${desired}` : activity}</Status>
      )}
      {paused && <Status tone="paused">{PAUSES[paused]}</Status>}
      <GroupOperation group={group.name} />
      {topology && (
        <Chip variant="outlined" label="ClusterClass" title="Edits go to the Cluster's topology." />
      )}
      {owner && (
        <Chip variant="outlined" label={`${owner.tool}: ${owner.name}`} title={describeOwner(owner)} />
      )}
    </>
  );
}

export function describeTaintedNodes({ nodeTaints, nodes }: GroupRow, taint: string): string {
  return nodeTaints ? `${nodeTaints[taint] ?? 0} of ${count(nodes ?? 0, 'node')}` : 'nodes unknown';
}

export function GroupFacts({ group }: Props): ReactNode {
  const { kind, nodes, machines, desired, autoscaling, certificatesExpireAt } = group;
  const facts = [
    nodes === null
      ? machines !== null && count(machines, 'machine')
      : !isHosted(group) && count(nodes, 'node'),
    desired !== null && `${desired} requested`,
    autoscaling && `autoscaling ${autoscaling.min ?? '?'}–${autoscaling.max ?? '?'}`,
    group.version,
    group.size,
    !['MachineDeployment', 'KubeadmControlPlane'].includes(kind) && kind,
    certificatesExpireAt && `certificates expire ${certificatesExpireAt.slice(0, 10)}`,
    ...group.taints.map((taint) => `taint ${taint} on ${describeTaintedNodes(group, taint)}`),
    ...group.otherTaints.map(
      (taint) => `taint ${taint} on ${describeTaintedNodes(group, taint)}, not on new ones`,
    ),
  ];
  return (
    <>
      <Box sx={{ overflowWrap: 'anywhere' }}>{facts.filter(Boolean).join(' · ')}</Box>
      {!isHosted(group) && <GroupCapacity name={group.name} kind={kind} />}
    </>
  );
}
