/** The figures and facts of a group, for its row and its page. */
import AccountTreeOutlined from '@mui/icons-material/AccountTreeOutlined';
import AutoMode from '@mui/icons-material/AutoMode';
import Block from '@mui/icons-material/Block';
import Commit from '@mui/icons-material/Commit';
import SubdirectoryArrowRight from '@mui/icons-material/SubdirectoryArrowRight';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { GroupCapacity } from '@/components/nodes/GroupCapacity';
import { GroupOperation } from '@/components/operations/OperationBanner';
import { YamlLink } from '@/components/resources/YamlLink';
import type { Rollout } from '@/components/rollouts/useRollout';
import type { WellKnownGroup } from '@/lib/capi/group';
import { describeOwner } from '@/lib/kube/gitops';
import { count } from '@/lib/base/text';
import type { GroupRow } from '@/lib/features/groups/group-row';

interface Props {
  group: GroupRow;
}

export const PURPOSES: Record<WellKnownGroup, string> = {
  infra: 'Ingress and monitoring prefer this group, but may also run on others.',
  default: 'This group is meant for applications.',
};

/** A hosted control plane has replicas, but no nodes. */
export function isHosted({ role, machines, reportedReady }: GroupRow): boolean {
  return role === 'control-plane' && machines === 0 && reportedReady !== null;
}

function describeReady(group: GroupRow): string {
  const [ready, total] = isHosted(group) ? [group.reportedReady, group.desired] : [group.ready, group.nodes];
  if (ready === null) return 'Ready unknown';
  return total === 0 && group.desired ? 'No node yet' : `${ready}/${total ?? ready} Ready`;
}

export function ReadyCount({ group }: Props): ReactNode {
  return (
    <Box sx={{ fontWeight: 600, whiteSpace: 'nowrap', fontVariantNumeric: 'tabular-nums' }}>
      {describeReady(group)}
    </Box>
  );
}

const describeRange = ({ min, max }: NonNullable<GroupRow['autoscaling']>): string =>
  `autoscaling ${min ?? '?'}–${max ?? '?'}`;

function describeTaints(group: GroupRow): string[] {
  const describe = (taint: string): string => `taint ${taint} on ${describeTaintedNodes(group, taint)}`;
  return [
    ...group.taints.map(describe),
    ...group.otherTaints.map((taint) => `${describe(taint)}, not on new ones`),
  ];
}

/** What sets the group apart, as icons that fit beside its name. */
export function GroupMarks({ group }: Props): ReactNode {
  const { name, owner, topology, autoscaling, inherits } = group;
  const taints = describeTaints(group);
  return (
    <Box
      sx={{ display: 'flex', flex: 'none', gap: 0.25, color: 'text.secondary', '& svg': { fontSize: 15 } }}
    >
      {autoscaling && <AutoMode titleAccess={describeRange(autoscaling)} />}
      {taints.length > 0 && <Block titleAccess={taints.join('; ')} />}
      {inherits && <SubdirectoryArrowRight titleAccess="Inherits from default" />}
      {topology && <AccountTreeOutlined titleAccess="Built by a ClusterClass" />}
      {owner && <Commit titleAccess={`${owner.tool}: ${owner.name}`} />}
      <GroupOperation group={name} />
    </Box>
  );
}

export function describeTaintedNodes({ nodeTaints, nodes }: GroupRow, taint: string): string {
  return nodeTaints ? `${nodeTaints[taint] ?? 0} of ${count(nodes ?? 0, 'node')}` : 'nodes unknown';
}

export function GroupFacts({ group, rollout }: Props & { rollout: Rollout }): ReactNode {
  const { kind, nodes, machines, desired, autoscaling, certificatesExpireAt, wellKnown, owner } = group;
  const facts = [
    desired !== null && `${count(desired, isHosted(group) ? 'replica' : 'node')} requested`,
    nodes === null && machines !== null && count(machines, 'machine'),
    autoscaling && describeRange(autoscaling),
    group.version,
    group.size,
    group.image && `image ${group.image}`,
    !['MachineDeployment', 'KubeadmControlPlane'].includes(kind) && kind,
    certificatesExpireAt && `certificates expire ${certificatesExpireAt.slice(0, 10)}`,
    ...describeTaints(group),
  ];
  const notes = [
    wellKnown && PURPOSES[wellKnown],
    group.os !== 'Linux' && `Runs ${group.os}.`,
    group.useAsTemplateOnly && 'It is a template only: other groups inherit from it, and it has no nodes.',
    group.inherits && 'Inherits from default.',
    group.activityKind === 'outdated' &&
      'With the strategy OnDelete, outdated machines wait until you delete them.',
    group.topology && "A ClusterClass builds it, so edits go to the Cluster's topology.",
    owner && describeOwner(owner),
  ].filter(Boolean);
  return (
    <>
      <Box sx={{ display: 'flex', justifyContent: 'space-between', gap: 2 }}>
        <span style={{ overflowWrap: 'anywhere' }}>{facts.filter(Boolean).join(' · ')}</span>
        {rollout.row?.object && <YamlLink object={rollout.row.object} />}
      </Box>
      {notes.length > 0 && <Box sx={{ color: 'text.secondary' }}>{notes.join(' ')}</Box>}
      {!isHosted(group) && <GroupCapacity name={group.name} kind={kind} />}
    </>
  );
}
