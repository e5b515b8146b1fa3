import { emptyPlan, type Plan } from '@/lib/changes/plan';
import { ownOf } from '@/lib/placement/place';
import { namespaceRecordOf, UNREADABLE } from '@/lib/placement/stored';
import { labelOf } from '@/lib/placement/workload';
import { unreadable, withMoveFindings } from './findings';
import { changesTemplate, moveOf, withMoves } from './moves';
import { namespaceRule, type Scene, type Subject } from './scene';

/** Writes the resolved terms into one workload, or into all that lack them. */
export function planSyncPlacement(scene: Scene, only?: Subject): Plan {
  const name = `namespace ${scene.namespace.metadata.name}`;
  const plan = emptyPlan(`Sync ${only ? `${labelOf(only.workload)} of ${name}` : name}`, '');
  const damaged =
    (namespaceRecordOf(scene.namespace) === UNREADABLE && name) ||
    (only?.workload.record === UNREADABLE && labelOf(only.workload));
  if (damaged) return { ...plan, blockers: [unreadable(damaged, 'Set its terms first.')] };

  const rule = namespaceRule(scene);
  const moves = (only ? [only] : scene.subjects)
    .filter(({ workload }) => workload.record !== UNREADABLE)
    .map((subject) => moveOf(subject, rule, ownOf(subject.workload), 'workload'))
    .filter(changesTemplate);
  return withMoveFindings(withMoves(plan, moves, scene), moves, rule, scene);
}
