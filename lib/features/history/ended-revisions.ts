/** Which revisions a change ends, worked out from the objects before and after, whichever form made it. */
import { dequal as equal } from 'dequal';
import { blueprintOf, inlineConfigOf, type Blueprint } from '@/lib/capi/blueprint';
import { annotatedCapacity } from '@/lib/capi/capacity';
import { findGroup, standingMachines, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { hasUnseenEdits } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { KubeObject } from '@/lib/kube/object';
import type { EndedRevision } from './record';
import { withoutSecrets } from './secret-variables';

export interface HistoryUpdate {
  /** As it was before the change. */
  group: Group;
  owner: KubeObject;
  present: Blueprint;
  limit: number;
  machinesMadeAt: string[];
  /** Missing where the change only lowers the limit. */
  ended?: Omit<EndedRevision, 'change' | 'replacedAt' | 'replacedBy'>;
  /** A control plane's kubeadm configuration is overwritten, so it needs a template to be kept in. */
  needsConfigCopy: boolean;
}

export function historyLimitOf(scope: Scope): number {
  return SETTINGS.revisionHistoryLimit.read(scope) ?? DEFAULTS.revisionHistoryLimit;
}

/** A revision that has no machines, or that Cluster API has not seen yet, has proved nothing. */
export function readinessOf(
  scope: Scope,
  machines: Machine[],
): Pick<EndedRevision, 'fullyReady' | 'ready' | 'desired'> {
  const { group } = scope;
  const version = SETTINGS.version.read(scope);
  const desired = desiredOf(group) ?? 0;
  // A topology's workers get its version late, and are not called outdated until then.
  const own = standingMachines(group, machines).filter(
    (machine) => !machine.outdated && (machine.version ?? null) === version,
  );
  const ready = hasUnseenEdits(group) ? 0 : own.filter((machine) => machine.ready).length;
  return { fullyReady: desired > 0 && ready >= desired, ready, desired };
}

export function historyUpdates(
  { ref, objects, machines }: ClusterSnapshot,
  next: KubeObject[],
): HistoryUpdate[] {
  const nextGroups = groupsIn(ref, next);
  return groupsIn(ref, objects).flatMap((group) => {
    const successor = findGroup(nextGroups, group);
    if (!group.object || group.role === 'pool' || successor?.home.layout !== group.home.layout) return [];

    const [before, after] = [
      { group, objects },
      { group: successor, objects: next },
    ];
    const [was, is] = [blueprintOf(before), blueprintOf(after)];
    const needsConfigCopy = !equal(inlineConfigOf(group), inlineConfigOf(successor));
    const machinesMadeAt = standingMachines(group, machines).flatMap(({ createdAt }) => createdAt ?? []);
    const update = {
      group,
      owner: group.object,
      present: withoutSecrets(was),
      limit: historyLimitOf(after),
      machinesMadeAt,
      needsConfigCopy,
    };
    if (!needsConfigCopy && equal(was, is)) return update.limit < historyLimitOf(before) ? update : [];
    const ended = {
      blueprint: update.present,
      successor: withoutSecrets(is),
      capacity: annotatedCapacity(group),
      ...readinessOf(before, machines),
    };
    return { ...update, ended };
  });
}
