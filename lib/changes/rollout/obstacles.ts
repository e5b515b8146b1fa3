/** When each action on a rollout is possible. The menu and the planners both read this. */
import { KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import { standingMachines } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { isFrozen, isPausedByClass, pausesOf } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';

export type RolloutAction = 'pause-rollout' | 'resume-rollout' | 'restart-rollout' | 'replace-outdated';

const first = (...reasons: (string | false)[]): string | undefined =>
  reasons.find((reason) => reason !== false);

export function rolloutObstacles(
  scope: Scope,
  machines: Machine[],
): Record<RolloutAction, string | undefined> {
  const { group } = scope;
  const standing = standingMachines(group, machines);
  const pauses = pausesOf(scope);
  const unavailable = [
    !group.object && 'Cluster API has not created it yet.',
    !!group.object?.metadata.deletionTimestamp && 'It is being deleted.',
    group.role === 'pool' && 'The provider rolls a MachinePool out, not Cluster API.',
  ];
  const held =
    pauses.length > 0 &&
    (isFrozen(group.cluster)
      ? 'The cluster is frozen. Lift the freeze first.'
      : 'It is paused. Resume it first.');
  const restarts = group.role === 'worker' || group.kind === KUBEADM_CONTROL_PLANE.kind;
  return {
    'pause-rollout': first(
      ...unavailable,
      pauses.some(({ reach }) => reach !== 'cluster') && 'It is paused already.',
    ),
    'resume-rollout': first(
      isPausedByClass(group) && 'The ClusterClass pauses it, so only a change to the class can resume it.',
      pauses.length === 0 && 'It is not paused.',
    ),
    'restart-rollout': first(
      ...unavailable,
      !restarts && `Nodedeck knows no way to restart a ${group.kind}.`,
      held,
      standing.length === 0 && 'It has no machines.',
    ),
    'replace-outdated': first(
      ...unavailable,
      SETTINGS.strategy.read(scope) !== 'OnDelete' &&
        'Only for the strategy OnDelete. Here Cluster API replaces them by itself.',
      held,
      !standing.some(({ outdated }) => outdated) && 'No machine is outdated.',
    ),
  };
}
