import { findGroup } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { pickSettings } from '@/lib/capi/settings/values';
import { groupsIn } from '@/lib/capi/snapshot';
import { planConfigureGroup } from '@/lib/features/groups/configure';
import type { PlanInput } from '@/lib/features/groups/edit';
import { changedSettings } from '@/lib/features/groups/rules';
import { groupGone, groupSubject } from '@/lib/features/groups/findings';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { inSync } from './standing';
import { parentIn } from './rules';
import type { ConfigureGroup, SyncGroup } from '@/lib/features/groups/schemas';

/** Ends a group's drift, as the edit that an operator could have made in its form. */
export function planSyncGroup(change: SyncGroup, input: PlanInput): Proposal<ConfigureGroup> {
  const { snapshot } = input;
  const group = findGroup(groupsIn(snapshot.ref, snapshot.objects), change.group);
  if (!group)
    return propose(action('sync-group', [groupSubject(change.group)], {}), [groupGone(change.group)]);

  const scope = { group, objects: snapshot.objects };
  const before = readSettings(scope);
  const after = inSync(before, parentIn(scope, snapshot));
  const names = changedSettings(before, after);
  const edit = { from: pickSettings(before, names), to: pickSettings(after, names) };
  return planConfigureGroup({ type: 'configure-group', group: change.group, ...edit }, input, 'sync-group');
}
