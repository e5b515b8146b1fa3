import { findGroup } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { pickSettings } from '@/lib/capi/settings/values';
import { groupsIn } from '@/lib/capi/snapshot';
import { groupGone, planConfigureGroup } from '@/lib/changes/group/configure';
import type { PlanInput } from '@/lib/changes/group/edit';
import { changedSettings } from '@/lib/changes/group/rules';
import { refusedPlan, type Plan } from '@/lib/changes/plan';
import { inSync } from '@/lib/family/standing';
import { parentIn } from './rules';
import type { SyncGroup } from './schemas';

/** Ends a group's drift, as the edit that an operator could have made in its form. */
export function planSyncGroup(change: SyncGroup, input: PlanInput): Plan {
  const { snapshot } = input;
  const title = `Sync ${change.group.name}`;
  const group = findGroup(groupsIn(snapshot.ref, snapshot.objects), change.group);
  if (!group) return refusedPlan(title, groupGone(change.group));

  const scope = { group, objects: snapshot.objects };
  const before = readSettings(scope);
  const after = inSync(before, parentIn(scope, snapshot));
  const names = changedSettings(before, after);
  const edit = { from: pickSettings(before, names), to: pickSettings(after, names) };
  return { ...planConfigureGroup({ type: 'configure-group', group: change.group, ...edit }, input), title };
}
