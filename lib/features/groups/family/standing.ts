/** A group's place in the family, for its card. */
import { infrastructureRefOf } from '@/lib/capi/group';
import { readSettings, SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { describeSettings } from '@/lib/features/groups/describe';
import { driftOf, type Parent } from './inheritance';
import { takeParameters } from './parameters';
import { parentOf } from './relatives';

export interface FamilyStanding {
  os: GroupSettings['os'];
  inherits: boolean;
  useAsTemplateOnly: boolean;
  /** The labels of the fields that Sync would change. */
  drift: string[];
}

export const AS_TEMPLATE = { replicas: 0, autoscaling: null } satisfies Partial<GroupSettings>;

/** The settings that the family asks of a group: those of `default` where it inherits, and no nodes in a template. */
export function inSync(settings: GroupSettings, parent: Parent | undefined): GroupSettings {
  if (settings.useAsTemplateOnly) return { ...settings, ...AS_TEMPLATE };
  return parent ? takeParameters(settings, parent.values, driftOf(settings, parent)) : settings;
}

function driftLabels(scope: Scope): string[] {
  const settings = readSettings(scope);
  const fields = describeSettings(
    settings,
    inSync(settings, parentOf(scope)),
    infrastructureRefOf(scope.group),
  );
  return [...new Set(fields.map(({ label }) => label))];
}

export function familyStandingOf(scope: Scope): FamilyStanding {
  const inherits = !!SETTINGS.overrides.read(scope) && !!parentOf(scope);
  const useAsTemplateOnly = SETTINGS.useAsTemplateOnly.read(scope);
  const drift = inherits || useAsTemplateOnly ? driftLabels(scope) : [];
  return { os: SETTINGS.os.read(scope), inherits, useAsTemplateOnly, drift };
}
