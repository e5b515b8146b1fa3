/** The parts of a group's status bar, in order. */
export const SEGMENTS = ['ready', 'updating', 'pending', 'failed', 'unknown'] as const;
export type Segment = (typeof SEGMENTS)[number];
