/** Every setting of a group, behind one way to read, check and write it. */
import { findGroup, type GroupId } from '@/lib/capi/group';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Draft } from '@/lib/kube/draft';
import { classRefOf, findObject } from '@/lib/capi/api';
import { startupScript } from './boot-file';
import { os, overrides, useAsTemplateOnly } from './family';
import { healthChecks, maxInFlight } from './health-checks';
import { nodeAnnotations, nodeLabels, roles } from './node-metadata';
import { PLAIN } from './plain';
import { retired } from './retired';
import { autoscaling, replicas } from './scaling';
import type { Editor, Scope, Setting } from './setting';
import { joinTaints, taints } from './taints';
import { template } from './template';
import { clusterVariables, variables, version } from './topology';
import { SETTING_NAMES, type GroupSettings, type SettingName } from './values';

export const SETTINGS: { [Name in SettingName]: Setting<GroupSettings[Name]> } = {
  ...PLAIN,
  autoscaling,
  replicas,
  version,
  progressDeadlineSeconds: retired('progressDeadlineSeconds'),
  revisionHistoryLimit: retired('revisionHistoryLimit'),
  roles,
  nodeLabels,
  nodeAnnotations,
  startupScript,
  taints,
  joinTaints,
  template,
  variables,
  clusterVariables,
  healthChecks,
  maxInFlight,
  os,
  overrides,
  useAsTemplateOnly,
};

export function readSettings(scope: Scope): GroupSettings {
  return Object.fromEntries(SETTING_NAMES.map((name) => [name, SETTINGS[name].read(scope)])) as GroupSettings;
}

export type Unsupported = Partial<Record<SettingName, string>>;

/** Without its class, an entry's override could silently drop values that the class provides. */
function classObstacle({ group, objects }: Scope, snapshot: ClusterSnapshot): string | undefined {
  const ref = classRefOf(group.cluster);
  if (!ref || group.home.object !== group.cluster || findObject(objects, ref)) return undefined;
  return snapshot.unreadable[ref.kind] ?? `The ClusterClass ${ref.name} does not exist.`;
}

/** The settings that this group cannot change, each with the reason. */
export function unsupportedSettings(scope: Scope, snapshot: ClusterSnapshot): Unsupported {
  const obstacle = classObstacle(scope, snapshot);
  const reasons = SETTING_NAMES.map((name) => {
    const needsClass = name !== 'replicas' && name !== 'autoscaling';
    return [name, SETTINGS[name].unsupported(scope, snapshot) ?? (needsClass ? obstacle : undefined)];
  });
  return Object.fromEntries(reasons.filter(([, reason]) => reason)) as Unsupported;
}

export interface Workbench {
  draft: Draft;
  snapshot: ClusterSnapshot;
  changeId: string;
  refuse(field: string, message: string): void;
}

/** An editor for one field of a group in the draft. */
export function editorFor(
  { draft, snapshot, changeId, refuse }: Workbench,
  id: GroupId,
  field: string,
): Editor {
  return {
    draft,
    snapshot,
    changeId,
    get objects() {
      return draft.objects;
    },
    get group() {
      const group = findGroup(groupsIn(snapshot.ref, draft.objects), id);
      if (!group) throw new Error(`The group ${id.name} is not part of the draft.`);
      return group;
    },
    set: (object, path, value) => draft.set(object, path, value, field),
    refuse: (message) => refuse(field, message),
  };
}
