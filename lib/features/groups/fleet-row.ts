/** A group as the management cluster alone knows it. */
import { counterOf } from '@/lib/capi/api';
import { machinesOf, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { Scope } from '@/lib/capi/settings/setting';
import { toGroupRow, type GroupRow } from './group-row';

/** A group without Machines says so itself. */
export function readyByMachines(group: Group, machines: Machine[] | undefined): number | null {
  const own = machines && machinesOf(group, machines);
  const reported = group.object && counterOf(group.object, 'readyReplicas');
  if (!own?.length) return reported ?? own?.length ?? null;
  return own.filter(({ ready, deletedAt }) => ready && !deletedAt).length;
}

export function toManagedGroupRow(scope: Scope, machines: Machine[] | undefined, now: number): GroupRow {
  return { ...toGroupRow(scope, { machines }, now), ready: readyByMachines(scope.group, machines) };
}

export interface FleetGroupRow extends Pick<
  GroupRow,
  | 'name'
  | 'kind'
  | 'role'
  | 'version'
  | 'image'
  | 'ready'
  | 'desired'
  | 'activity'
  | 'certificatesExpireAt'
  | 'owner'
> {
  /** `NAMESPACE/NAME`. */
  cluster: string;
  trouble: string[];
}

export function toFleetGroupRow(cluster: string, row: GroupRow): FleetGroupRow {
  const { name, kind, role, version, image, ready, desired, activity, certificatesExpireAt, owner } = row;
  const trouble = row.notices.filter(({ severity }) => severity === 'error').map(({ message }) => message);
  return {
    cluster,
    name,
    kind,
    role,
    version,
    image,
    ready,
    desired,
    activity,
    certificatesExpireAt,
    owner,
    trouble,
  };
}
