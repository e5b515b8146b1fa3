/** A change to objects, seen as a change to groups. */
import { compact } from 'es-toolkit';
import { classRefOf } from '@/lib/capi/api';
import { bootstrapRefOf, findGroup, infrastructureRefOf, isTopology, type Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { homeValue } from '@/lib/capi/settings/home';
import type { Scope } from '@/lib/capi/settings/setting';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { successorOf } from '@/lib/foresight/machines/machines';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import { classTemplateRef, TEMPLATE_ROLES } from '@/lib/capi/topology/class-templates';

/** A group before and after. A missing side is a group that comes or goes. */
export interface GroupPair {
  old?: Scope;
  next?: Scope;
}

/** What a new group's settings are judged against. */
const NO_PAST = {
  autoscaling: null,
  replicas: null,
  version: null,
  maxSurge: null,
  maxUnavailable: null,
  roles: [],
  nodeLabels: {},
  taints: [],
  template: {},
} satisfies Partial<GroupSettings>;

export function groupPairs({ ref, objects }: ClusterSnapshot, objectsAfter: KubeObject[]): GroupPair[] {
  const [olds, nexts] = [groupsIn(ref, objects), groupsIn(ref, objectsAfter)];
  const scopeAfter = (group: Group | undefined): Scope | undefined =>
    group && { group, objects: objectsAfter };
  return [
    ...olds.map((group) => ({ old: { group, objects }, next: scopeAfter(successorOf(group, nexts)) })),
    ...nexts.filter((group) => !findGroup(olds, group)).map((group) => ({ next: scopeAfter(group) })),
  ];
}

/** What must exist for the group to make machines. Cluster API itself makes the templates of a topology's group. */
export function referencesOf({ group, objects }: Scope): ObjectRef[] {
  if (!isTopology(group)) return compact([infrastructureRefOf(group), bootstrapRefOf(group)]);
  const classRef = group.role === 'control-plane' && classRefOf(group.cluster);
  return compact([classRef, ...TEMPLATE_ROLES.map((role) => classTemplateRef({ group, objects }, role))]);
}

/** The settings on both sides, as a form would have sent them. */
export function settingsOf(
  old: Scope | undefined,
  next: Scope,
): { before: GroupSettings; after: GroupSettings } {
  const after = readSettings(next);
  const before = old ? readSettings(old) : { ...after, ...NO_PAST };
  const written = homeValue(next.group, ['replicas']);
  // A count that only follows the autoscaler's range, or that a new group starts with, is not an edit of it.
  const follows = after.autoscaling && (!old || written === undefined);
  return { before, after: follows ? { ...after, replicas: before.replicas } : after };
}
