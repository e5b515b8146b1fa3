import { findGroup } from '@/lib/capi/group';
import { groupsIn } from '@/lib/capi/snapshot';
import { refOf } from '@/lib/kube/object';
import { readEarlierTemplates } from '@/server/readers/group-templates';
import { planConfigureGroup } from '@/lib/features/groups/configure';
import { planCreateGroup } from '@/lib/features/groups/create';
import { belongsToGroup, isGone, planDeleteGroup } from '@/lib/features/groups/delete';
import type { GROUP_CHANGES } from '@/lib/features/groups/schemas';
import { revisionWarnings } from '@/server/changes/history/warnings';
import { planRemainder } from './deletion-remainder';
import type { PlannersFor } from '@/server/changes/planner';
import { withProviderTemplate } from '@/server/readers/provider-template';
import { readSnapshot, withObjects } from '@/server/readers/snapshot';
import { autoscalerRuns, managesItself } from '@/server/readers/cluster-traits';
import { planSyncGroup } from '@/lib/features/groups/family/sync';
import { readTemplateUse } from '@/server/readers/template-use';

export const GROUP_PLANNERS: PlannersFor<typeof GROUP_CHANGES> = {
  async 'configure-group'(change, { session, cluster, changeId }) {
    // The slow look comes first, to keep the time between the fresh read and the write short.
    const runs = change.to.autoscaling ? await autoscalerRuns(session, cluster) : undefined;
    const snapshot = await readSnapshot(session, cluster, change.group);
    const shrinks = (change.to.replicas ?? Infinity) < (change.from.replicas ?? 0);
    const clusterTraits = {
      autoscalerRuns: runs,
      managesItself: shrinks ? await managesItself(session, snapshot) : undefined,
    };
    return { snapshot, proposal: planConfigureGroup(change, { changeId, snapshot, clusterTraits }) };
  },

  async 'create-group'(change, { session, cluster, changeId }) {
    const clusterTraits = {
      autoscalerRuns: change.settings.autoscaling ? await autoscalerRuns(session, cluster) : undefined,
    };
    const input = await withProviderTemplate(
      session,
      await readSnapshot(session, cluster),
      change.origin.provider,
    );
    return {
      snapshot: input.snapshot,
      proposal: planCreateGroup(change, { ...input, changeId, clusterTraits }),
    };
  },

  async 'delete-group'(change, context) {
    const { session, cluster } = context;
    const [current, use] = await Promise.all([
      readSnapshot(session, cluster, change.group),
      readTemplateUse(session, cluster.namespace),
    ]);
    if (isGone(change, current)) return planRemainder(change, current, use, context);
    const own =
      'referrers' in use
        ? use.referrers.filter((referrer) => belongsToGroup(referrer, change.group.name, cluster.namespace))
        : [];
    const owner = findGroup(groupsIn(cluster, current.objects), change.group)?.object;
    const earlier = owner ? await readEarlierTemplates(session, owner) : [];
    const snapshot = await withObjects(session, current, [
      ...own.flatMap(({ templates }) => templates),
      ...earlier.map(refOf),
    ]);
    const proposal = planDeleteGroup(change, snapshot, use, earlier);
    proposal.plan.findings.push(...(await revisionWarnings(session, proposal.plan.writes)));
    return { snapshot, proposal };
  },

  async 'sync-group'(change, { session, cluster, changeId }) {
    const snapshot = await readSnapshot(session, cluster);
    return { snapshot, proposal: planSyncGroup(change, { changeId, snapshot, clusterTraits: {} }) };
  },
};
