/** The actions on nodes, as menus and buttons offer them. */
import type { NodeAction } from '@/lib/features/nodes/actions';
import type { NodeObstacle, SelectionObstacle } from '@/lib/features/nodes/kinds';

export const NODE_ACTION_LABELS: Record<NodeAction, string> = {
  'cordon-nodes': 'Cordon',
  'uncordon-nodes': 'Uncordon',
  'drain-nodes': 'Drain',
  'start-maintenance': 'Start maintenance',
  'end-maintenance': 'End maintenance',
  'replace-machines': 'Replace',
  'remove-and-shrink': 'Remove and shrink',
};

const OBSTACLES: Record<NodeObstacle, string> = {
  'no-node': 'It has no node.',
  unreachable: 'The node is out of reach.',
  'no-machine': 'It has no Machine in a group.',
  deleting: 'It is being deleted.',
  cordoned: 'It is cordoned already.',
  'not-cordoned': 'It is not cordoned.',
  draining: 'It is being drained.',
  'in-maintenance': 'It is in maintenance.',
  'not-in-maintenance': 'It is not in maintenance.',
};

export function describeSelectionObstacle(found: SelectionObstacle): string {
  if (found.selected === 'none') return 'Select nodes first.';
  const reason = OBSTACLES[found.obstacle];
  return found.selected === 'one' ? reason : `It applies to none of these. ${found.node}: ${reason}`;
}
