/** A group as the management cluster alone knows it. */
import { machinesOf } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { Scope } from '@/lib/capi/settings/setting';
import { toGroupRow, type GroupRow } from './group-row';

/** `ready` is counted from the Machines. */
export function toManagedGroupRow(scope: Scope, machines: Machine[] | undefined, now: number): GroupRow {
  const row = toGroupRow(scope, { machines }, now);
  const own =
    machines && machinesOf(scope.group, machines).filter(({ ready, deletedAt }) => ready && !deletedAt);
  const withoutMachines = row.machines === null || (row.machines === 0 && row.reportedReady !== null);
  return { ...row, ready: withoutMachines ? row.reportedReady : (own?.length ?? null) };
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
