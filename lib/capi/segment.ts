import type { Member } from './members';

/** The parts of a group's status bar, in order. */
export const SEGMENTS = ['ready', 'updating', 'pending', 'failed', 'unknown'] as const;
export type Segment = (typeof SEGMENTS)[number];

export function segmentOf({ machine, node }: Member, nodesKnown: boolean): Segment {
  if (machine?.deletedAt) return 'updating';
  if (node?.ready) return machine?.outdated ? 'updating' : 'ready';
  if (node) return 'failed';
  if (!machine?.nodeName) return 'pending';
  return nodesKnown ? 'failed' : 'unknown';
}
