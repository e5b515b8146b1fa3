/** A cluster as its controllers find it, either today or once a plan's writes have landed. */
import { isKind, MACHINE } from '@/lib/capi/api';
import type { Group } from '@/lib/capi/group';
import { toMachine, type Machine } from '@/lib/capi/machine';
import type { NodeLookup } from '@/lib/capi/members';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { withTopologies } from '@/lib/capi/topology/reconcile';
import { isSameObject, type KubeObject } from '@/lib/kube/object';
import { targetOf, type Write } from '@/lib/plan/write';
import type { WorkloadView } from '@/lib/foresight/workload-view';

/** What the workload cluster adds to the Machines' own conditions, which lag and stop during a pause. */
export interface Observations {
  nodes?: NodeLookup;
  workloads?: WorkloadView;
}

export interface Situation extends Observations, Pick<ClusterSnapshot, 'objects' | 'unreadable'> {
  groups: Group[];
  /** With those that the writes delete, and those that are being deleted already. */
  machines: Machine[];
  /** The UIDs of the objects that the writes delete. */
  deleted: Set<string | undefined>;
  writes: Write[];
  now: number;
}

/** The objects as they will be once the writes have landed. */
export function writtenObjects(objects: KubeObject[], writes: Write[]): KubeObject[] {
  const own = writes.filter(({ on }) => on === 'management');
  const targets = own.map(targetOf);
  const untouched = objects.filter((object) => !targets.some((target) => isSameObject(target, object)));
  return [...untouched, ...own.flatMap(({ after }) => after ?? [])];
}

/** The same once the topology controller has acted too, so that a group of a ClusterClass has its new templates. */
export function objectsAfter(objects: KubeObject[], writes: Write[]): KubeObject[] {
  return withTopologies(objects, writtenObjects(objects, writes));
}

export function situationAfter(
  { ref, unreadable, ...snapshot }: ClusterSnapshot,
  writes: Write[],
  now: number,
  observations: Observations,
): Situation {
  const objects = writes.length > 0 ? objectsAfter(snapshot.objects, writes) : snapshot.objects;
  const edited = new Map(
    writes.flatMap(({ on, after }) =>
      on === 'management' && after && isKind(after, MACHINE) ? [[after.metadata.uid, toMachine(after)]] : [],
    ),
  );
  return {
    ...observations,
    objects,
    unreadable,
    groups: groupsIn(ref, objects),
    machines: snapshot.machines.map((machine) => edited.get(machine.uid) ?? machine),
    deleted: new Set(writes.filter(({ after }) => !after).map((write) => targetOf(write).metadata.uid)),
    writes,
    now,
  };
}
