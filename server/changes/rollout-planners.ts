import { MACHINE } from '@/lib/capi/api';
import { findGroup } from '@/lib/capi/group';
import { toMachine } from '@/lib/capi/machine';
import { groupsIn } from '@/lib/capi/snapshot';
import { groupGone } from '@/lib/changes/group/configure';
import { refusedPlan } from '@/lib/changes/plan';
import { planFreeze, planPause, planResume, planUnfreeze } from '@/lib/changes/rollout/pause';
import { planReplaceOutdated } from '@/lib/changes/rollout/replace';
import { planRestart } from '@/lib/changes/rollout/restart';
import { planRollBack } from '@/lib/changes/rollout/roll-back';
import type { ROLLOUT_CHANGES } from '@/lib/changes/rollout/schemas';
import { readHistory } from '@/server/history/read';
import { listOfCluster } from './cluster-list';
import { withMachineSets } from './machine-sets';
import type { PlannersFor } from './planner';
import { getCluster, readSnapshot } from './snapshot';

export const ROLLOUT_PLANNERS: PlannersFor<typeof ROLLOUT_CHANGES> = {
  // A brake moves no machine and must take hold while they come and go, so these two hand on no snapshot to assess.
  async 'pause-rollout'(change, { session, cluster }) {
    return { plan: planPause(change, await readSnapshot(session, cluster, change.group)) };
  },

  async 'freeze-cluster'(_change, { session, cluster }) {
    return { plan: planFreeze(await getCluster(session, cluster)) };
  },

  async 'resume-rollout'(change, { session, cluster }) {
    const snapshot = await withMachineSets(session, await readSnapshot(session, cluster));
    return { snapshot, plan: planResume(change, snapshot) };
  },

  async 'unfreeze-cluster'(_change, { session, cluster }) {
    const snapshot = await readSnapshot(session, cluster);
    return { snapshot, plan: planUnfreeze(snapshot) };
  },

  async 'restart-rollout'(change, { session, cluster }) {
    const snapshot = await withMachineSets(session, await readSnapshot(session, cluster, change.group));
    return { snapshot, plan: planRestart(change, snapshot, Date.now()) };
  },

  async 'replace-outdated'(change, { session, cluster }) {
    const current = await readSnapshot(session, cluster, change.group);
    const machines = await listOfCluster(session, MACHINE, cluster);
    const snapshot = await withMachineSets(session, { ...current, machines: machines.map(toMachine) });
    return { snapshot, plan: planReplaceOutdated(change, snapshot, machines) };
  },

  async 'roll-back'(change, { session, cluster }) {
    const title = `Roll back ${change.group.name}`;
    const current = await readSnapshot(session, cluster, change.group);
    const group = findGroup(groupsIn(cluster, current.objects), change.group);
    if (!group || group.object?.metadata.deletionTimestamp)
      return { plan: refusedPlan(title, groupGone(change.group)) };

    const { history, snapshot } = await readHistory(session, current, group);
    const revision = history.revisions.find(({ number }) => number === change.revision);
    if (revision) return { snapshot, plan: planRollBack(group, revision, snapshot) };
    const message = `${group.name} has no revision ${change.revision} on record. Open History again to see those that it has.`;
    return { plan: refusedPlan(title, { kind: 'revision-gone', message }) };
  },
};
