/** What can be done to a node, and why not. The server decides again; this only spares a pointless review. */
import { isUnderWay } from '@/lib/drain/record';
import type { NodeItem } from './node-row';

type Obstacle = string | false;

const needsNode = ({ hasNode, ready }: NodeItem): Obstacle =>
  (!hasNode && 'It has no node.') || (ready === null && 'The node is out of reach.');

const inMaintenance = ({ maintenance }: NodeItem): Obstacle => !!maintenance && 'It is in maintenance.';

const beingDrained = ({ drain }: NodeItem): Obstacle => isUnderWay(drain?.status) && 'It is being drained.';

const beingDeleted = ({ status }: NodeItem): Obstacle => status === 'Deleting' && 'It is being deleted.';

const needsMachine = (row: NodeItem): Obstacle =>
  (!(row.machine && row.group) && 'It has no Machine in a group.') || beingDeleted(row);

export const NODE_ACTIONS = [
  {
    type: 'cordon-nodes',
    label: 'Cordon',
    obstacle: (row: NodeItem): Obstacle => needsNode(row) || (row.cordoned && 'It is cordoned already.'),
  },
  {
    type: 'uncordon-nodes',
    label: 'Uncordon',
    obstacle: (row: NodeItem): Obstacle =>
      needsNode(row) || (!row.cordoned && 'It is not cordoned.') || inMaintenance(row) || beingDeleted(row),
  },
  {
    type: 'drain-nodes',
    label: 'Drain',
    obstacle: (row: NodeItem): Obstacle => needsNode(row) || beingDrained(row),
  },
  {
    type: 'start-maintenance',
    label: 'Start maintenance',
    obstacle: (row: NodeItem): Obstacle =>
      needsNode(row) || inMaintenance(row) || beingDrained(row) || beingDeleted(row),
  },
  {
    type: 'end-maintenance',
    label: 'End maintenance',
    // The note goes with a deleted Node, while the Machine stays hidden from its health check.
    obstacle: ({ maintenance, status }: NodeItem): Obstacle =>
      !maintenance && status !== 'Node missing' && 'It is not in maintenance.',
  },
  { type: 'replace-machines', label: 'Replace', obstacle: needsMachine },
  { type: 'remove-and-shrink', label: 'Remove and shrink', obstacle: needsMachine },
] as const;

/** An action is open to a selection when it is open to any of its nodes. */
export function obstacleFor({ obstacle }: (typeof NODE_ACTIONS)[number], rows: NodeItem[]): Obstacle {
  const [first] = rows;
  if (!first) return 'Select nodes first.';
  if (!rows.every(obstacle)) return false;
  return rows.length === 1
    ? obstacle(first)
    : `It applies to none of these. ${first.name}: ${obstacle(first)}`;
}
