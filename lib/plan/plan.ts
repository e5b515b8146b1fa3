import type { Consent } from './consent';
import { isBlocker, type Finding } from './finding';
import type { Write } from './write';

/** A field that someone else changed since the form opened, with its three values as the form shows them. */
export interface Conflict {
  label: string;
  opened: string;
  theirs: string;
  mine: string;
}

/** What is written, and all that decides whether it may be. */
export interface Plan {
  /** In order: what is created first, then the write that switches over, then what is removed. */
  writes: Write[];
  /** What the writes are to put an end to. The digest holds them, so that a later plan can ask whether one still stands. */
  premises?: unknown[];
  findings: Finding[];
  consents: Consent[];
  conflicts: Conflict[];
}

export function emptyPlan(): Plan {
  return { writes: [], findings: [], consents: [], conflicts: [] };
}

export function isBlocked({ findings }: Pick<Plan, 'findings'>): boolean {
  return findings.some(isBlocker);
}
