import { mapValues, uniq } from 'es-toolkit';
import { machinesOf } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { pausesOf, type Pause } from '@/lib/capi/pause';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import type { Schema } from '@/lib/kube/schema';
import { rolloutObstacles, type RolloutAction } from './obstacles';
import { refOf, type ObjectRef } from '@/lib/kube/object';
import { describeRolloutObstacle } from './wording';

/** The way from old machines to new. */
export interface RolloutProgress {
  desired: number;
  newReady: number;
  newNotReady: number;
  old: number;
  /** Of the old ones. */
  leaving: number;
}

export interface RolloutRow {
  name: string;
  kind: string;
  /** Its MachineDeployment, MachinePool or control plane. */
  object: ObjectRef | null;
  /** Null while no machine is outdated. */
  progress: RolloutProgress | null;
  pauses: Pause['reach'][];
  /** Why each action is not possible now. One that is possible is left out. */
  obstacles: Partial<Record<RolloutAction, string>>;
}

/** Whether the Cluster is paused; null when that is not known. */
export interface Freeze {
  frozen: boolean | null;
  since: string | null;
}

export function toRolloutRow(scope: Scope, all: Machine[], schema?: Schema): RolloutRow {
  const { group } = scope;
  const machines = machinesOf(group, all);
  const old = machines.filter(({ outdated }) => outdated);
  const fresh = machines.filter(({ outdated, deletedAt }) => !outdated && !deletedAt);
  const newReady = fresh.filter(({ ready }) => ready).length;
  const progress = {
    desired: desiredOf(group) ?? machines.length,
    newReady,
    newNotReady: fresh.length - newReady,
    old: old.length,
    leaving: old.filter(({ deletedAt }) => deletedAt).length,
  };
  return {
    name: group.name,
    kind: group.kind,
    object: group.object ? refOf(group.object) : null,
    progress: old.length > 0 ? progress : null,
    pauses: uniq(pausesOf(scope).map(({ reach }) => reach)),
    obstacles: mapValues(
      rolloutObstacles(scope, machines, schema),
      (obstacle) => obstacle && describeRolloutObstacle(obstacle, group.kind),
    ),
  };
}
