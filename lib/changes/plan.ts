import type { Revision } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import type { Path } from '@/lib/kube/path';
import type { Resources } from '@/lib/scheduling/requests';
import type { Change } from './change';

/** Something that the operator should know. `kind` is stable, while the message may carry changing numbers. */
export interface Finding {
  kind: string;
  message: string;
  /** The form field that it is about, and the place inside that field's value. */
  field?: string;
  path?: Path;
}

export interface FieldChange {
  label: string;
  before: string;
  after: string;
}

/** A field that someone else changed since the form opened. */
export interface Conflict {
  label: string;
  opened: string;
  theirs: string;
  mine: string;
}

export interface Write extends Revision {
  on: 'management' | 'workload';
  /** Once this has landed, machines may be on their way, so nothing before it is undone any more. */
  commits: boolean;
  /** No other write depends on it, so the others go on when it fails. */
  independent?: boolean;
  /** A pause before it, in which a controller's cache can catch up with the writes that came earlier. */
  delaySeconds?: number;
  /** What the digest covers in place of the patch, where that also carries the time or what others wrote. */
  essence?: unknown;
  /** The arguments of a kubectl command that does the same, where a patch alone would not. */
  command?: string[];
}

export interface Disruption {
  node: string;
  /** `drain` leaves the node standing. `remove` takes it away at once, without asking any budget. */
  how: 'drain' | 'remove';
  /** The UIDs of the pods that a drain leaves, for lack of consent. */
  spares?: string[];
}

/** Nodes that are drained and come back, some at a time, with what they will then have for pods. */
export interface Reboot {
  pool: string;
  atOnce: number;
  nodes: { name: string; allocatable: Resources }[];
}

/** A box in the review. Ticking or clearing it reviews `toggled` instead. */
export interface Choice {
  label: string;
  checked: boolean;
  toggled: Change;
}

export interface Plan {
  title: string;
  /** What to say once the writes are accepted, which is not yet done: "Scaling default to 9". */
  accepted: string;
  fields: FieldChange[];
  /** In order: what is created first, then the write that switches over, then what is removed. */
  writes: Write[];
  blockers: Finding[];
  warnings: Finding[];
  notes: Finding[];
  conflicts: Conflict[];
  /** With conflicts: the same change, made to win them. */
  override?: Change;
  /** A name that the operator must type, because the loss is large. */
  confirmName?: string;
  /** A sentence that the operator must tick, because the change is destructive. */
  tick?: string;
  /** Nodes that lose their pods, or their machine, in a way that the writes to groups do not show. */
  disrupts?: Disruption[];
  reboots?: Reboot[];
  choices?: Choice[];
}

export function emptyPlan(title: string, accepted: string): Plan {
  return { title, accepted, fields: [], writes: [], blockers: [], warnings: [], notes: [], conflicts: [] };
}

export function refusedPlan(title: string, blocker: Finding): Plan {
  return { ...emptyPlan(title, ''), blockers: [blocker] };
}

/** The object that a write is about. */
export function subjectOf({ before, after }: Revision): KubeObject {
  const subject = after ?? before;
  if (!subject) throw new Error('A write has neither a before nor an after.');
  return subject;
}

export function describeWrite(write: Revision): string {
  const { kind, metadata } = subjectOf(write);
  return `${write.before ? (write.after ? 'change' : 'delete') : 'create'} ${kind} ${metadata.name}`;
}

/** Orders a draft's revisions around the one to `pivot`, so that a failure before it can be undone whole. */
export function orderedWrites(revisions: Revision[], isPivot: (object: KubeObject) => boolean): Write[] {
  const stage = (revision: Revision): number => {
    if (isPivot(subjectOf(revision))) return 2;
    return revision.after ? (revision.before ? 1 : 0) : 3;
  };
  return revisions
    .toSorted((a, b) => stage(a) - stage(b))
    .map((revision) => ({ ...revision, on: 'management', commits: stage(revision) >= 2 }));
}
