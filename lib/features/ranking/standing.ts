/** What a group is ranked by, whatever the pod. */
import { isDefaultGroup, type Group } from '@/lib/capi/group';
import { joinTraits } from '@/lib/capi/node-traits';
import { SETTINGS } from '@/lib/capi/settings';
import { autoscalingOf, desiredOf, isScaledOutside } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import { listAt } from '@/lib/base/path';
import { purchaseOf, type Purchase } from '@/lib/providers/purchase';

export interface GroupProfile extends Purchase {
  group: Group;
  lastResort: boolean;
  labels: number;
}

export function profileOf(scope: Scope): GroupProfile {
  const { group } = scope;
  const infrastructure = templateOf(scope);
  const purchase = infrastructure ? purchaseOf(infrastructure) : {};
  const range = autoscalingOf(group);
  const zones = listAt(group.object, ['spec', 'failureDomains']).length;
  return {
    ...purchase,
    group,
    lastResort: isDefaultGroup(group),
    labels: Object.keys(joinTraits(scope).labels).length,
    maxNodes:
      (range ? range.max : isScaledOutside(group) ? purchase.maxNodes : desiredOf(group)) ?? undefined,
    zones: zones || (purchase.zones ?? (SETTINGS.failureDomain.read(scope) ? 1 : undefined)),
  };
}

export type Exclusion = 'control-plane' | 'deleting' | 'template-only';

/** Why no pod should count on a new node of this group, if so. */
export function whyNoCandidate(scope: Scope): Exclusion | undefined {
  if (scope.group.role === 'control-plane') return 'control-plane';
  if (scope.group.object?.metadata.deletionTimestamp) return 'deleting';
  return SETTINGS.useAsTemplateOnly.read(scope) ? 'template-only' : undefined;
}
