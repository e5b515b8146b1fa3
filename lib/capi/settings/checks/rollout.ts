import { STRATEGIES } from '@/lib/capi/settings/value-types';
import { isZero, scaled, type IntOrPercent } from '@/lib/kube/int-or-percent';
import { broken, type CheckResult, type SettingEdit, type SettingProblem } from './problem';
import { checkCountOrShare, checkOption } from './simple';
import { DEFAULT_ROLLOUT } from '@/lib/capi/settings/defaults';

interface RolloutSettings {
  replicas: number | null;
  strategy: string | null;
  maxSurge: IntOrPercent | null;
  maxUnavailable: IntOrPercent | null;
}

/** Cluster API reads a control plane's percentage as 0, so it is worked out here and stored as a number. */
export function controlPlaneSurge({ maxSurge, replicas }: RolloutSettings): number | null {
  return maxSurge === null ? null : scaled(maxSurge, replicas ?? 1, 'up');
}

function checkCanStart({ strategy, maxSurge, maxUnavailable }: RolloutSettings): SettingProblem | undefined {
  const bothZero =
    isZero(maxSurge ?? DEFAULT_ROLLOUT.maxSurge) && isZero(maxUnavailable ?? DEFAULT_ROLLOUT.maxUnavailable);
  return bothZero && strategy !== 'OnDelete' ? broken('invalid/rollout-cannot-start', {}) : undefined;
}

export function checkStrategy({ after, others }: SettingEdit<string | null, RolloutSettings>): CheckResult {
  return checkOption(after, STRATEGIES) ?? checkCanStart(others);
}

export function checkMaxUnavailable({
  after,
  others,
}: SettingEdit<IntOrPercent | null, RolloutSettings>): CheckResult {
  return checkCountOrShare(after) ?? checkCanStart(others);
}

export function checkMaxSurge({
  after,
  others,
  controlPlane,
}: SettingEdit<IntOrPercent | null, RolloutSettings>): CheckResult {
  const malformed = checkCountOrShare(after, 1000);
  if (malformed || !controlPlane) return malformed ?? checkCanStart(others);
  const machines = controlPlaneSurge(others) ?? DEFAULT_ROLLOUT.maxSurge;
  if (machines > 1) return broken('invalid/control-plane-surge', { machines });
  return machines === 0 && (others.replicas ?? 1) < 3 ? broken('invalid/surge-needs-three', {}) : undefined;
}
