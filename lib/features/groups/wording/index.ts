import { nameList } from '@/lib/base/text';
import { SETTING_RULE_WORDING } from '@/lib/capi/settings/checks/wording';
import { describeObstacle } from '@/lib/capi/wording';
import type { GroupKinds } from '@/lib/features/groups/kinds';
import type { Wording } from '@/lib/plan/kinds';
import type { Subject } from '@/lib/plan/subject';
import { TEMPLATE_WARNING_WORDING } from '@/lib/providers/wording';
import { CONSEQUENCE_WORDING } from './consequences';
import { LIFECYCLE_WORDING } from './lifecycle';
import { names } from './names';
import { VERSION_WORDING } from './versions';

function editAccepted(replicas: number | null | undefined, group: Subject[]): string {
  return replicas === undefined
    ? `Applying the changes to ${names(group)}`
    : `Scaling ${names(group)} to ${replicas}`;
}

export const GROUP_WORDING: Wording<GroupKinds> = {
  findings: {
    ...SETTING_RULE_WORDING,
    ...VERSION_WORDING,
    ...TEMPLATE_WARNING_WORDING,
    ...CONSEQUENCE_WORDING,
    ...LIFECYCLE_WORDING,
    'not-possible/setting': ({ obstacle }) => describeObstacle(obstacle),
    'invalid/template-is-only-group': (_, group) =>
      `${names(group)} is the only worker group, so pods would have nowhere to run. Add another first.`,
    'invalid/nothing-to-inherit': () =>
      'Only another worker group can inherit from default, and only while default exists.',
    heirs: (_, groups) => `Nothing changes in ${names(groups)}, which inherited from it.`,
    'left-out': (_, group) => `${names(group)} stays as it is, and will show as drifted.`,
    'may-leave-out': (_, group) =>
      `You can leave ${names(group)} out, and change the other groups without it.`,
  },
  actions: {
    'configure-group': ({ replicas }, group) => ({
      title: `Change ${names(group)}`,
      accepted: editAccepted(replicas, group),
    }),
    'sync-group': ({ replicas }, group) => ({
      title: `Sync ${names(group)}`,
      accepted: editAccepted(replicas, group),
    }),
    'create-group': (_, group) => ({ title: `Add ${names(group)}`, accepted: `Creating ${names(group)}` }),
    'delete-group': (_, group) => ({ title: `Delete ${names(group)}`, accepted: `Deleting ${names(group)}` }),
  },
  options: {
    'hand-down': ({ fields }, group) => `Also change ${names(group)}, which inherits ${nameList(fields)}`,
  },
};
