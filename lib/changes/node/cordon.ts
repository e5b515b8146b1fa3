import type { Plan } from '@/lib/changes/plan';
import { isDraining } from '@/lib/drain/progress';
import { DRAIN } from '@/lib/drain/record';
import {
  annotationPath,
  editing,
  planFor,
  skip,
  UNSCHEDULABLE,
  withNodes,
  type Edit,
  type Target,
} from './target';

/** A record that an uncordon with kubectl left behind would count again once the node is cordoned. */
export const FORGET_DRAIN: Edit = [annotationPath(DRAIN.key), undefined];

export function planCordon(targets: Target[]): Plan {
  const plan = planFor(targets, 'Cordon', 'Cordoned');
  for (const target of withNodes(plan, targets)) {
    const { name, node } = target;
    if (node.cordoned) {
      skip(plan, target, 'it is cordoned already');
      continue;
    }
    plan.fields.push({ label: name, before: 'takes new pods', after: 'cordoned' });
    plan.writes.push(
      ...editing('workload', node.object, [[UNSCHEDULABLE, true], FORGET_DRAIN], {
        command: ['cordon', name],
      }),
    );
  }
  if (plan.writes.length > 0)
    plan.notes.push({ kind: 'pods-stay', message: 'Pods that run there now stay.' });
  return plan;
}

export function planUncordon(targets: Target[], now: number): Plan {
  const plan = planFor(targets, 'Uncordon', 'Uncordoned');
  for (const target of withNodes(plan, targets)) {
    const { name, node } = target;
    if (!node.cordoned) {
      skip(plan, target, 'it is not cordoned');
      continue;
    }
    if (node.maintenance) {
      const { by, reason } = node.maintenance;
      const message = `${name} is in maintenance (${by}: ${reason}). Use End maintenance.`;
      plan.blockers.push({ kind: 'in-maintenance', message });
    }
    if (isDraining(node, now))
      plan.warnings.push({ kind: 'stops-drain', message: `This stops the drain of ${name}.` });
    plan.fields.push({ label: name, before: 'cordoned', after: 'takes new pods' });
    plan.writes.push(
      ...editing('workload', node.object, [[UNSCHEDULABLE, undefined], FORGET_DRAIN], {
        command: ['uncordon', name],
      }),
    );
  }
  return plan;
}
