/** Cordon, uncordon and drain, for all nodes of a group. */
import type { Group } from '@/lib/capi/group';
import { groupSubject } from '@/lib/features/groups/findings';
import { drainOf } from '@/lib/features/nodes/drain-progress';
import type { GroupActionKind } from '@/lib/features/nodes/kinds';
import type { DrainGroup } from '@/lib/features/nodes/schemas';
import { action, type Proposal } from '@/lib/plan/proposal';
import { planDrain, type DrainingChange, type DrainInput } from './drain';
import type { SelectedNode } from './selection';

export function onGroup<Change>(
  kind: GroupActionKind,
  group: Group,
  proposal: Proposal<Change>,
): Proposal<Change> {
  return { ...proposal, summary: { ...proposal.summary, action: action(kind, [groupSubject(group)], {}) } };
}

/** A node in maintenance stays cordoned until its maintenance ends. */
export function nodesToUncordon(selection: SelectedNode[], except: string[] = []): SelectedNode[] {
  return selection.filter(({ name, node }) => node?.cordoned && !node.maintenance && !except.includes(name));
}

export function planDrainGroup(
  change: DrainGroup,
  group: Group,
  selection: SelectedNode[],
  input: DrainInput,
): Proposal<DrainingChange> {
  // The nodes that an interrupted apply has queued still belong to its batch.
  const open = selection.filter(
    ({ node }) =>
      node && (node.drain?.id === input.changeId || drainOf(node, input.now)?.status !== 'drained'),
  );
  const proposal = planDrain(change, change.batch ? open.slice(0, change.batch) : selection, input);
  proposal.impact.namesDestinations = true;
  return onGroup('drain-group', group, proposal);
}
