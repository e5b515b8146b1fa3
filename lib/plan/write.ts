import type { Path } from '@/lib/base/path';
import type { Revision } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import type { Acknowledgement } from './acknowledgement';
import type { WriteVerb } from './kinds';

export interface Write extends Revision {
  on: 'management' | 'workload';
  /** Once this has landed, machines may be on their way, so nothing before it is undone any more. */
  commits: boolean;
  /** No other write depends on it, so the others go on when it fails. */
  independent?: boolean;
  /** What controllers must have seen before it is sent. */
  awaits?: Acknowledgement[];
  /** A field that is written only to raise the object's generation. Its controller may put it back at once. */
  raisesGenerationBy?: Path;
  /** What the digest covers in place of the patch, where that also carries the time or what others wrote. */
  digestContent?: unknown;
  /** The arguments of a kubectl command that does the same, where a patch alone would not. */
  command?: string[];
  /** The arguments of a kubectl command that does what Nodedeck goes on to do once every write has landed. */
  followUp?: string[];
}

/** The object that a write creates, changes or deletes. */
export function targetOf({ before, after }: Revision): KubeObject {
  const target = after ?? before;
  if (!target) throw new Error('A write has neither a before nor an after.');
  return target;
}

export function verbOf({ before, after }: Revision): WriteVerb {
  if (!before) return 'create';
  return after ? 'change' : 'delete';
}

/** Orders a draft's revisions around the one to `pivot`, so that a failure before it can be undone whole. */
export function orderedWrites(revisions: Revision[], isPivot: (object: KubeObject) => boolean): Write[] {
  const PIVOT = 2;
  const position = (revision: Revision): number =>
    isPivot(targetOf(revision)) ? PIVOT : { create: 0, change: 1, delete: 3 }[verbOf(revision)];
  return revisions
    .toSorted((a, b) => position(a) - position(b))
    .map((revision) => ({ ...revision, on: 'management', commits: position(revision) >= PIVOT }));
}
