import { dequal as equal } from 'dequal';
import type { Machine } from '@/lib/capi/machine';
import { pauseOf } from '@/lib/capi/pause';
import { matchesGroup } from '@/lib/capi/revision-match';
import { rollingFields } from '@/lib/capi/rollout';
import { SETTINGS } from '@/lib/capi/settings';
import { rolloutAfter } from '@/lib/capi/settings/plain';
import type { Scope } from '@/lib/capi/settings/setting';

function waits(scope: Scope): boolean {
  return SETTINGS.strategy.read(scope) === 'OnDelete' || !!pauseOf(scope.group);
}

function looksOutdated(scope: Scope, { outdated, version }: Machine): boolean {
  const wanted = SETTINGS.version.read(scope);
  return outdated || (!!version && !!wanted && version !== wanted);
}

/** The machines that the change makes due for replacement, or releases from waiting. */
export function dueMachines(before: Scope, after: Scope, machines: Machine[], now: number): Machine[] {
  const restart = rolloutAfter.read(after);
  if (restart && restart !== rolloutAfter.read(before)) return machines;
  // After a roll back, the machines that were never replaced are up to date again.
  if (!equal(rollingFields(before), rollingFields(after)))
    return machines.filter((machine) => !matchesGroup(after, machine, now));
  if (!waits(before) || waits(after)) return [];
  return machines.filter((machine) => !(matchesGroup(after, machine, now) ?? !looksOutdated(after, machine)));
}
