import { counterOf, MACHINE } from '@/lib/capi/api';
import { findGroup, machinesOf, type GroupId } from '@/lib/capi/group';
import { toMachine, type Machine } from '@/lib/capi/machine';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { refOf } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { readManagement } from './management';
import { listOfCluster } from './cluster-list';

/** Listing more than this takes longer than all the rest of a review, with a label selector too. */
const MANY_MACHINES = 250;

/** The group's own Machines, read anew by name, among those of the watch. Nothing, if the watch may lack one. */
async function readByName(session: Session, ref: ClusterRef, about: GroupId): Promise<Machine[] | undefined> {
  const client = session.fleet.management.api.as(session.caller);
  const { clusters, state } = await readManagement(session, ref);
  const { groups = [], machines } = clusters[0] ?? {};
  const group = findGroup(groups, about);
  if (state.status !== 'live' || !machines || group?.role !== 'worker' || !group.object) return undefined;
  const watched = new Set(machinesOf(group, machines));
  if (watched.size > MANY_MACHINES) return undefined;

  const [deployment, ...found] = await Promise.all([
    client.get(refOf(group.object)),
    ...[...watched].map(({ name, namespace }) => client.get({ ...MACHINE, name, namespace })),
  ]);
  const own = found.flatMap((object) => (object ? toMachine(object) : []));
  if (!deployment || counterOf(deployment, 'replicas') !== own.length) return undefined;
  return [...machines.filter((machine) => !watched.has(machine)), ...own];
}

/** Among many Machines, only those of the group `about` are read anew. The others come from a live watch. */
export async function readMachines(session: Session, ref: ClusterRef, about?: GroupId): Promise<Machine[]> {
  const isLarge = session.fleet
    .figures()
    .some(({ kind, objects }) => kind === MACHINE.kind && objects > MANY_MACHINES);
  const quick =
    about &&
    isLarge &&
    (await readByName(session, ref, about).catch((error: unknown) => {
      // A role may allow listing without getting.
      if (!isKubeError(error, 403)) throw error;
    }));
  if (quick) return quick;
  return (await listOfCluster(session, MACHINE, ref)).map(toMachine);
}
