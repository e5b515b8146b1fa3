import { LABEL, MACHINE } from '@/lib/capi/api';
import { findGroup, machinesOf, type GroupId } from '@/lib/capi/group';
import { toMachine, type Machine } from '@/lib/capi/machine';
import type { ClusterRef } from '@/lib/cluster-ref';
import type { Session } from '@/server/auth/session';
import { readManagement } from '@/server/queries/management';

/** Listing more than this takes longer than all the rest of a review. */
const MANY_MACHINES = 250;

/** In a large cluster only the Machines of the group `about` are read anew. The others come from a live watch. */
export async function readMachines(session: Session, ref: ClusterRef, about?: GroupId): Promise<Machine[]> {
  const client = session.fleet.management.api.as(session.caller);
  const list = async (...labels: string[]): Promise<Machine[]> => {
    const labelSelector = [`${LABEL.cluster}=${ref.name}`, ...labels].join(',');
    return (await client.list(MACHINE, { namespace: ref.namespace, labelSelector })).map(toMachine);
  };
  const isLarge = session.fleet
    .figures()
    .some(({ kind, objects }) => kind === MACHINE.kind && objects > MANY_MACHINES);
  if (!about || !isLarge) return list();

  const { clusters, state } = await readManagement(session, ref);
  const { groups = [], machines } = clusters[0] ?? {};
  const group = findGroup(groups, about);
  if (state.status !== 'live' || !machines || group?.role !== 'worker' || !group.object) return list();
  const watched = new Set(machinesOf(group, machines));
  const own = await list(`${LABEL.deployment}=${group.object.metadata.name}`);
  return [...machines.filter((machine) => !watched.has(machine)), ...own];
}
