import { dequal as equal } from 'dequal';
import { refOf, sameObject, type KubeObject, type ObjectRef } from './object';
import { withValue, type Path } from '@/lib/base/path';

/** A place in an object, and the form field that filled it. */
export interface Origin {
  path: Path;
  field: string;
}

/** One object before and after a change. A missing side is a creation or a deletion. */
export interface Revision {
  before?: KubeObject;
  after?: KubeObject;
  origins: Origin[];
}

/** A working copy of some objects, which remembers what was done to it. The originals are never touched. */
export class Draft {
  private readonly entries: (Revision & { ref: ObjectRef })[];

  constructor(objects: KubeObject[]) {
    this.entries = objects.map((object) => ({
      ref: refOf(object),
      before: object,
      after: object,
      origins: [],
    }));
  }

  /** The objects as they will be. */
  get objects(): KubeObject[] {
    return this.entries.flatMap(({ after }) => after ?? []);
  }

  get revisions(): Revision[] {
    return this.entries
      .filter(({ before, after }) => before !== after && !equal(before, after))
      .map(({ ref, ...revision }) => revision);
  }

  isNew(object: KubeObject): boolean {
    return !this.entryOf(object).before;
  }

  create(object: KubeObject): void {
    this.entries.push({ ref: refOf(object), after: object, origins: [] });
  }

  /** `undefined` removes the value. `field` is where a refusal of this path will show. */
  set(object: KubeObject, path: Path, value: unknown, field: string): void {
    const entry = this.entryOf(object);
    entry.after = withValue(entry.after, path, value);
    entry.origins.push({ path, field });
  }

  remove(object: KubeObject): void {
    this.entryOf(object).after = undefined;
  }

  private entryOf(object: KubeObject): Revision {
    const ref = refOf(object);
    const entry = this.entries.findLast((candidate) => sameObject(candidate.ref, ref));
    if (!entry) throw new Error(`${ref.kind} ${ref.name} is not part of the draft.`);
    return entry;
  }
}
