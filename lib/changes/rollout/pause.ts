/** Pausing and resuming, for one group and for the whole cluster. */
import type { Group, GroupId } from '@/lib/capi/group';
import { CLUSTER, findObject, isKind } from '@/lib/capi/api';
import { freezeOf, hasUnseenEdits, isFrozen, pausesOf, rolloutPauseOf, type Pause } from '@/lib/capi/pause';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { emptyPlan, orderedWrites, type Plan } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import { nameList } from '@/lib/text';
import { beginAction } from './action';

function labelOf({ reach, object, path }: Pause): string {
  const inTopology = path.includes('topology') ? ', entry in the topology' : '';
  return reach === 'rollout' ? 'Rollout' : `${object.kind} ${object.metadata.name}${inTopology}`;
}

function switchPauses(plan: Plan, pauses: Pause[], to: 'paused' | 'running'): void {
  const draft = new Draft([...new Set(pauses.map(({ object }) => object))]);
  for (const { object, path, value } of pauses)
    draft.set(object, path, to === 'paused' ? value : undefined, 'paused');
  const before = to === 'paused' ? 'running' : 'paused';
  plan.fields = [...new Set(pauses.map(labelOf))].map((label) => ({
    label,
    before,
    after: to,
  }));
  plan.writes = orderedWrites(draft.revisions, (object) => isKind(object, CLUSTER));
}

function warnOfUnseenEdits(plan: Plan, groups: Group[]): void {
  const edited = groups.filter(hasUnseenEdits).map(({ name }) => name);
  if (edited.length === 0) return;
  plan.warnings.push({
    kind: 'unseen-edits',
    message: `Cluster API has not yet seen the latest edits to ${nameList(edited)}. It acts on them now, which may add, remove or replace machines.`,
  });
}

export function planPause(
  change: { type: 'pause-rollout'; group: GroupId },
  snapshot: ClusterSnapshot,
): Plan {
  const { name } = change.group;
  const plan = emptyPlan(`Pause the rollout of ${name}`, `Paused the rollout of ${name}`);
  const group = beginAction(plan, change, snapshot)?.group;
  if (!group?.object) return plan;

  const pause = rolloutPauseOf(group, group.object);
  switchPauses(plan, [pause], 'paused');
  if (pause.reach === 'group') {
    plan.warnings.push({
      kind: 'pauses-everything',
      message: `A ${group.kind} has only one pause, which also stops its scaling and the repair of failed machines.`,
    });
  } else {
    plan.notes.push({
      kind: 'still-scales',
      message:
        'No further machine is replaced until you resume. Scaling goes on, and machines that are starting or being deleted finish.',
    });
  }
  return plan;
}

export function planResume(
  change: { type: 'resume-rollout'; group: GroupId },
  snapshot: ClusterSnapshot,
): Plan {
  const { name } = change.group;
  const plan = emptyPlan(`Resume ${name}`, `Resuming ${name}`);
  const scope = beginAction(plan, change, snapshot);
  if (!scope) return plan;

  const pauses = pausesOf(scope);
  const wide = pauses.some(({ reach }) => reach === 'cluster');
  switchPauses(plan, pauses, 'running');
  if (wide) {
    plan.warnings.push({
      kind: 'resumes-cluster',
      message: `${name} waits because the whole cluster is ${isFrozen(scope.group.cluster) ? 'frozen' : 'paused'}. Resuming ends that for every group.`,
    });
    plan.tick = `Resume all of ${snapshot.ref.name}`;
  }
  warnOfUnseenEdits(plan, wide ? groupsIn(snapshot.ref, snapshot.objects) : [scope.group]);
  return plan;
}

export function planFreeze(cluster: KubeObject): Plan {
  const { name } = cluster.metadata;
  const plan = emptyPlan(`Freeze ${name}`, `Froze ${name}`);
  if (isFrozen(cluster)) return plan;
  switchPauses(plan, [freezeOf(cluster)], 'paused');
  plan.warnings.push({
    kind: 'freeze',
    message: `Cluster API stops all work on ${name}: no machine is created, replaced, repaired or deleted, not even for the autoscaler.`,
  });
  plan.notes.push({
    kind: 'freeze',
    message:
      'Nodes and pods keep running. A drain by Cluster API stops half-way, with its node cordoned. Edits are saved, and take effect when the freeze is lifted.',
  });
  return plan;
}

export function planUnfreeze({ ref, objects }: ClusterSnapshot): Plan {
  const plan = emptyPlan(`Lift the freeze of ${ref.name}`, `Lifted the freeze of ${ref.name}`);
  const cluster = findObject(objects, { ...CLUSTER, ...ref });
  if (!cluster || !isFrozen(cluster)) return plan;

  switchPauses(plan, [freezeOf(cluster)], 'running');
  const groups = groupsIn(ref, objects);
  const paused = groups.filter((group) => pausesOf({ group, objects }).length > 1).map(({ name }) => name);
  warnOfUnseenEdits(plan, groups);
  plan.notes.push({
    kind: 'unfreeze',
    message: 'Rollouts, scaling and repairs go on from where they stopped.',
  });
  if (paused.length > 0)
    plan.notes.push({ kind: 'still-paused', message: `Another pause still holds ${nameList(paused)}.` });
  return plan;
}
