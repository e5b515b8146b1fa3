/** What can be done to a node, and why not. The server decides again; this only spares a pointless review. */
import { isUnderWay } from '@/lib/kube/drain-record';
import type { NodeObstacle, SelectionObstacle } from './kinds';
import type { NodeItem } from './node-row';

/** In the order of the menu. */
export const NODE_ACTIONS = [
  'cordon-nodes',
  'uncordon-nodes',
  'drain-nodes',
  'start-maintenance',
  'end-maintenance',
  'replace-machines',
  'remove-and-shrink',
] as const;

export type NodeAction = (typeof NODE_ACTIONS)[number];

const APPLIES: Record<NodeObstacle, (row: NodeItem) => boolean> = {
  'no-node': ({ hasNode }) => !hasNode,
  unreachable: ({ ready }) => ready === null,
  'no-machine': ({ machine, group }) => !(machine && group),
  deleting: ({ state }) => state === 'deleting',
  cordoned: ({ cordoned }) => cordoned,
  'not-cordoned': ({ cordoned }) => !cordoned,
  draining: ({ drain }) => isUnderWay(drain?.status),
  'in-maintenance': ({ maintenance }) => !!maintenance,
  // The record goes with a deleted Node, while the Machine stays hidden from its health check.
  'not-in-maintenance': ({ maintenance, state }) => !maintenance && state !== 'node-missing',
};

/** What stands in the way of each action. The first that applies is given as the reason. */
const OBSTACLES: Record<NodeAction, NodeObstacle[]> = {
  'cordon-nodes': ['no-node', 'unreachable', 'cordoned'],
  'uncordon-nodes': ['no-node', 'unreachable', 'not-cordoned', 'in-maintenance', 'deleting'],
  'drain-nodes': ['no-node', 'unreachable', 'draining'],
  'start-maintenance': ['no-node', 'unreachable', 'in-maintenance', 'draining', 'deleting'],
  'end-maintenance': ['not-in-maintenance'],
  'replace-machines': ['no-machine', 'deleting'],
  'remove-and-shrink': ['no-machine', 'deleting'],
};

/** An action is open to a selection when it is open to any of its nodes. */
export function selectionObstacle(action: NodeAction, rows: NodeItem[]): SelectionObstacle | undefined {
  const obstacleOf = (row: NodeItem): NodeObstacle | undefined =>
    OBSTACLES[action].find((obstacle) => APPLIES[obstacle](row));
  const [first] = rows;
  if (!first) return { selected: 'none' };
  const obstacle = obstacleOf(first);
  if (!obstacle || !rows.every(obstacleOf)) return undefined;
  return { selected: rows.length === 1 ? 'one' : 'several', node: first.name, obstacle };
}
