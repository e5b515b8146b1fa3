/** Every setting of a group, behind one way to read, check and write it. */
import { findGroup, type GroupId } from '@/lib/capi/group';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Draft } from '@/lib/kube/draft';
import { classRefOf, findObject } from '@/lib/capi/api';
import type { SettingObstacle } from './obstacle';
import type { Editor, Scope } from './setting';
import { whyMissing } from './template';
import { SETTING_NAMES, SETTINGS, type GroupSettings, type SettingName } from './values';

export { SETTINGS };

export function readSettings(scope: Scope): GroupSettings {
  return Object.fromEntries(SETTING_NAMES.map((name) => [name, SETTINGS[name].read(scope)])) as GroupSettings;
}

export type UnsupportedSettings = Partial<Record<SettingName, SettingObstacle>>;

/** Without its class, an entry's override could silently drop values that the class provides. */
function classObstacle({ group, objects }: Scope, snapshot: ClusterSnapshot): SettingObstacle | undefined {
  const ref = classRefOf(group.cluster);
  if (!ref || group.home.object !== group.cluster || findObject(objects, ref)) return undefined;
  return whyMissing(ref, snapshot);
}

/** The settings that this group cannot change, each with the reason. */
export function unsupportedSettings(scope: Scope, snapshot: ClusterSnapshot): UnsupportedSettings {
  const obstacle = classObstacle(scope, snapshot);
  const reasons = SETTING_NAMES.map((name) => {
    const setting = SETTINGS[name];
    return [name, setting.unsupported(scope, snapshot) ?? (setting.worksWithoutClass ? undefined : obstacle)];
  });
  return Object.fromEntries(reasons.filter(([, reason]) => reason)) as UnsupportedSettings;
}

export interface EditorContext {
  draft: Draft;
  snapshot: ClusterSnapshot;
  changeId: string;
  refuse(field: string, obstacle: SettingObstacle): void;
}

/** An editor for one field of a group in the draft. */
export function editorFor(
  { draft, snapshot, changeId, refuse }: EditorContext,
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
    refuse: (obstacle) => refuse(field, obstacle),
  };
}
