/** When each action on a rollout is possible. The menu and the planners both read this. */
import { standingMachines } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { isFrozen, isPausedByClass, pausesOf } from '@/lib/capi/pause';
import { restartPath } from '@/lib/capi/rollout';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import type { Schema } from '@/lib/kube/schema';
import type { RolloutObstacle } from './kinds';

export type RolloutAction = 'pause-rollout' | 'resume-rollout' | 'restart-rollout' | 'replace-outdated';

const first = (...obstacles: (RolloutObstacle | false)[]): RolloutObstacle | undefined =>
  obstacles.find((obstacle) => obstacle !== false);

/** `schema` is that of the group's kind. */
export function rolloutObstacles(
  scope: Scope,
  machines: Machine[],
  schema: Schema | undefined,
): Record<RolloutAction, RolloutObstacle | undefined> {
  const { group } = scope;
  const standing = standingMachines(group, machines);
  const pauses = pausesOf(scope);
  const unavailable: (RolloutObstacle | false)[] = [
    !group.object && 'not-created',
    !!group.object?.metadata.deletionTimestamp && 'deleting',
    group.role === 'pool' && 'machine-pool',
  ];
  const held = pauses.length > 0 && (isFrozen(group.cluster) ? 'frozen' : 'paused');
  return {
    'pause-rollout': first(
      ...unavailable,
      pauses.some(({ reach }) => reach !== 'cluster') && 'already-paused',
    ),
    'resume-rollout': first(isPausedByClass(group) && 'paused-by-class', pauses.length === 0 && 'not-paused'),
    'restart-rollout': first(
      ...unavailable,
      !restartPath(group, schema) && 'cannot-restart',
      held,
      standing.length === 0 && 'no-machines',
    ),
    'replace-outdated': first(
      ...unavailable,
      SETTINGS.strategy.read(scope) !== 'OnDelete' && 'not-on-delete',
      held,
      !standing.some(({ outdated }) => outdated) && 'none-outdated',
    ),
  };
}
