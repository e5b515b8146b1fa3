import { findGroup } from '@/lib/capi/group';
import { groupsIn } from '@/lib/capi/snapshot';
import { groupGone, groupSubject } from '@/lib/features/groups/findings';
import { planRollBack } from '@/lib/features/history/roll-back';
import type { HISTORY_CHANGES } from '@/lib/features/history/schemas';
import { blocker } from '@/lib/plan/finding';
import { action, propose } from '@/lib/plan/proposal';
import type { PlannersFor } from '@/server/changes/planner';
import { readHistory } from '@/server/readers/history';
import { readSnapshot } from '@/server/readers/snapshot';

export const HISTORY_PLANNERS: PlannersFor<typeof HISTORY_CHANGES> = {
  async 'roll-back'({ group: id, revision }, { session, cluster }) {
    const current = await readSnapshot(session, cluster, id);
    const group = findGroup(groupsIn(cluster, current.objects), id);
    const asked = action('roll-back', [groupSubject(group ?? id)], { revision });
    if (!group || group.object?.metadata.deletionTimestamp)
      return { proposal: propose(asked, [groupGone(id)]) };

    const { history, snapshot } = await readHistory(session, current, group);
    const past = history.revisions.find(({ number }) => number === revision);
    if (!past) return { proposal: propose(asked, [blocker('revision-gone', asked.subjects, { revision })]) };
    return { snapshot, proposal: planRollBack(group, past, snapshot) };
  },
};
