/** Finds `default` and its heirs among a cluster's groups. */
import { findObject } from '@/lib/capi/api';
import { bootstrapRefOf, groupsOf, infrastructureRefOf, isDefaultGroup, isTopology } from '@/lib/capi/group';
import { readSettings, SETTINGS, type Unsupported } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import { stringAt } from '@/lib/kube/path';
import type { Parent } from './inheritance';
import { HANDED_DOWN, type HandedDown } from './parameters';

const IN_BOOTSTRAP: HandedDown[] = ['startupScript', 'joinTaints'];
const PARTLY_IN_BOOTSTRAP: HandedDown[] = ['nodeLabels', 'nodeAnnotations'];

/** A template that cannot be read must not pass for an empty one, whose emptiness would be handed down. */
function unreadable(scope: Scope): HandedDown[] {
  if (isTopology(scope.group)) return ['template', 'version', ...IN_BOOTSTRAP];
  const hasBootstrap = !!findObject(scope.objects, bootstrapRefOf(scope.group));
  return [
    ...(templateOf(scope) ? [] : (['template'] as const)),
    ...(hasBootstrap ? [] : [...IN_BOOTSTRAP, ...PARTLY_IN_BOOTSTRAP]),
  ];
}

/** In a topology the worker class stands for the provider, since it decides what the variables mean. */
function providerOf({ group }: Scope): string | undefined {
  return isTopology(group) ? stringAt(group.home.classPart, ['class']) : infrastructureRefOf(group)?.kind;
}

/** `undefined` for a group that cannot inherit: `default` itself, one that is no worker, or where there is none. */
export function parentOf(scope: Scope, unsupported: Unsupported = {}): Parent | undefined {
  const { group, objects } = scope;
  const parent = groupsOf(group.cluster, objects).find(isDefaultGroup);
  if (!parent || group.role !== 'worker' || isDefaultGroup(group)) return undefined;
  const parentScope = { group: parent, objects };
  const missing = [...unreadable(scope), ...unreadable(parentScope)];
  return {
    name: parent.name,
    values: readSettings(parentScope),
    sameProvider: providerOf(scope) === providerOf(parentScope),
    unavailable: HANDED_DOWN.filter((name) => missing.includes(name) || unsupported[name]),
  };
}

/** The groups that inherit from this one. */
export function heirsOf({ group: parent, objects }: Scope): Scope[] {
  if (!isDefaultGroup(parent)) return [];
  return groupsOf(parent.cluster, objects)
    .filter((group) => !isDefaultGroup(group) && !group.object?.metadata.deletionTimestamp)
    .map((group) => ({ group, objects }))
    .filter((scope) => SETTINGS.overrides.read(scope));
}
