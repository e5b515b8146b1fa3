import type { AutoscalingRange } from '@/lib/capi/settings/value-types';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import { at, broken, type CheckResult, type SettingEdit } from './problem';
import { checkWhole } from './simple';

interface ScalingSettings {
  autoscaling: AutoscalingRange | null;
  maxSurge: IntOrPercent | null;
  useAsTemplateOnly: boolean;
}

export function checkReplicas({
  after: replicas,
  others,
  controlPlane,
  hostsEtcd,
}: SettingEdit<number | null, ScalingSettings>): CheckResult {
  if (others.useAsTemplateOnly && replicas !== 0) return broken('invalid/template-only', {});
  if (others.autoscaling) return broken('invalid/count-is-autoscaled', {});
  if (replicas === null) return broken('invalid/no-count', {});
  if (hostsEtcd && replicas === 0) return broken('invalid/no-etcd-member', {});
  if (hostsEtcd && replicas % 2 === 0) return broken('invalid/even-etcd-members', { members: replicas });
  const needsSurge = controlPlane && others.maxSurge === 0 && replicas < 3;
  return (
    checkWhole(replicas, controlPlane ? 1 : 0) ??
    (needsSurge ? broken('invalid/count-needs-surge', {}) : undefined)
  );
}

export function checkAutoscaling({
  before,
  after,
  others,
  allowFewerThanTwo,
}: SettingEdit<AutoscalingRange | null, ScalingSettings>): CheckResult {
  if (!after) return undefined;
  if (others.useAsTemplateOnly) return at(['min'], broken('invalid/template-only', {}));
  const { min, max } = after;
  if (min === null || max === null)
    return at([min === null ? 'min' : 'max'], broken('invalid/one-bound', {}));
  const tooFew = min < 2 && min !== before?.min && !allowFewerThanTwo;
  return [
    at(['min'], checkWhole(min) ?? (tooFew ? broken('invalid/minimum-below-two', {}) : undefined)),
    at(
      ['max'],
      checkWhole(max, 1) ?? (max < min ? broken('invalid/maximum-below-minimum', { min }) : undefined),
    ),
  ];
}
