import { blocker, note, warning } from '@/lib/plan/finding';
import type { Proposal } from '@/lib/plan/proposal';
import { schedulingRow } from '@/lib/features/nodes/describe';
import { isDraining } from '@/lib/features/nodes/drain-progress';
import { existingNodes, nodeSubjects, proposeFor, type SelectedNode } from './selection';
import { FORGET_DRAIN, patchWrites, UNSCHEDULABLE } from './writes';

export function planCordon(selection: SelectedNode[]): Proposal {
  const proposal = proposeFor('cordon-nodes', selection);
  const { plan, summary } = proposal;
  const nodes = existingNodes(plan, selection);
  for (const { name, node } of nodes) {
    if (node.cordoned) {
      plan.findings.push(note('skipped/cordoned', nodeSubjects(node), {}));
      continue;
    }
    summary.fields.push(schedulingRow(name, 'schedulable', 'cordoned'));
    plan.writes.push(
      ...patchWrites('workload', node.object, [[UNSCHEDULABLE, true], FORGET_DRAIN], {
        command: ['cordon', name],
      }),
    );
  }
  const changed = nodes.filter(({ node }) => !node.cordoned);
  if (changed.length > 0) plan.findings.push(note('pods-stay/cordon', nodeSubjects(...changed), {}));
  return proposal;
}

export function planUncordon(selection: SelectedNode[], now: number): Proposal {
  const proposal = proposeFor('uncordon-nodes', selection);
  const { plan, summary } = proposal;
  for (const { name, node } of existingNodes(plan, selection)) {
    const subjects = nodeSubjects(node);
    if (!node.cordoned) {
      plan.findings.push(note('skipped/not-cordoned', subjects, {}));
      continue;
    }
    if (node.maintenance) {
      const { by, reason } = node.maintenance;
      plan.findings.push(blocker('in-maintenance', subjects, { by, reason }));
    }
    if (isDraining(node, now)) plan.findings.push(warning('stops-drain', subjects, {}));
    summary.fields.push(schedulingRow(name, 'cordoned', 'schedulable'));
    plan.writes.push(
      ...patchWrites('workload', node.object, [[UNSCHEDULABLE, undefined], FORGET_DRAIN], {
        command: ['uncordon', name],
      }),
    );
  }
  return proposal;
}
