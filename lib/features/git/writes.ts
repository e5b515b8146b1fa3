/** Which of a plan's writes go to Git, and beside what. */
import { differences } from '@/lib/base/differences';
import { CLUSTER, findObject } from '@/lib/capi/api';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { gitOpsOwner, syncsFromGit } from '@/lib/kube/gitops';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { targetOf, type Write } from '@/lib/plan/write';

export interface PlacedWrite extends Write {
  /** The live object whose source takes the write: its own, the template that it succeeds, or its group or Cluster. */
  anchor: KubeObject;
  /** Whether it creates a successor of the anchor. */
  isCopy: boolean;
}

const isInGit = (object: KubeObject | undefined): object is KubeObject =>
  !!object && syncsFromGit(gitOpsOwner(object));

/** The object of the same kind whose name another write replaces with that of the new one. */
function predecessorOf(created: KubeObject, writes: Write[], objects: KubeObject[]): KubeObject | undefined {
  return writes
    .flatMap(({ before, after }) => (before && after ? differences(before, after) : []))
    .filter(
      ({ path, after }) =>
        path.at(-1) === 'name' &&
        after === created.metadata.name &&
        path.includes(created.kind.includes('Config') ? 'configRef' : 'infrastructureRef'),
    )
    .map(({ before }) => findObject(objects, { ...refOf(created), name: String(before) }))
    .find(Boolean);
}

/** Empty if Git has no say in any of the objects. New objects come first, while the references are as they were. */
export function placedWrites(writes: Write[], snapshot: ClusterSnapshot | undefined): PlacedWrite[] {
  const { objects = [], ref } = snapshot ?? {};
  const existing = writes.flatMap(({ before }) => before ?? []);
  const fallback = (
    existing.length > 0 ? existing : [ref && findObject(objects, { ...CLUSTER, ...ref })]
  ).find(isInGit);
  if (!fallback) return [];
  return writes
    .toSorted((a, b) => Number(!!a.before) - Number(!!b.before))
    .map((write) => {
      const predecessor = write.before ? undefined : predecessorOf(targetOf(write), writes, objects);
      const isCopy = isInGit(predecessor);
      return { ...write, anchor: write.before ?? (isCopy ? predecessor : fallback), isCopy };
    });
}

/** Pruning a template that machines still come from would break their rollout, and the way back. */
export function keepsTemplate(write: Write, writes: Write[]): boolean {
  return !write.after && targetOf(write).kind.endsWith('Template') && writes.some(({ after }) => after);
}
