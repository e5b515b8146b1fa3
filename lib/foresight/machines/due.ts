import { dequal as equal } from 'dequal';
import { dueMembers, isKubeadmControlPlane } from '@/lib/capi/control-plane/due-members';
import type { Machine } from '@/lib/capi/machine';
import { matchesGroup } from '@/lib/capi/revision-match';
import { restartTimeOf, rollingFields } from '@/lib/capi/rollout';
import { SETTINGS } from '@/lib/capi/settings';
import { rolloutAfter } from '@/lib/capi/settings/plain';
import type { Scope } from '@/lib/capi/settings/setting';

function looksOutdated(scope: Scope, { outdated, version }: Machine): boolean {
  const wanted = SETTINGS.version.read(scope);
  return outdated || (!!version && !!wanted && version !== wanted);
}

export function isOutdated(scope: Scope, machine: Machine, now: number): boolean {
  return !(matchesGroup(scope, machine, now) ?? !looksOutdated(scope, machine));
}

/** The machines that the change makes due for replacement. `undefined` when it leaves the group's template as it is. */
export function dueMachines(
  before: Scope,
  after: Scope,
  machines: Machine[],
  now: number,
): Machine[] | undefined {
  const restart = rolloutAfter.read(after);
  if (restart && restart !== rolloutAfter.read(before)) return machines;
  if (
    isKubeadmControlPlane(before.group) &&
    isKubeadmControlPlane(after.group) &&
    restartTimeOf(before) === restartTimeOf(after)
  )
    return dueMembers(before, after, machines, now);
  // After a roll back, the machines that were never replaced are up to date again.
  if (!equal(rollingFields(before), rollingFields(after)))
    return machines.filter((machine) => !matchesGroup(after, machine, now));
  return undefined;
}
