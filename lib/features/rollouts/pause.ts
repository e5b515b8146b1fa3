/** Pausing and resuming, for one group and for the whole cluster. */
import { uniq } from 'es-toolkit';
import type { Group, GroupId } from '@/lib/capi/group';
import { CLUSTER, findObject, isKind } from '@/lib/capi/api';
import { freezeOf, hasUnseenEdits, isFrozen, pausesOf, rolloutPauseOf, type Pause } from '@/lib/capi/pause';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupSubject } from '@/lib/features/groups/findings';
import { Draft } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import { consent } from '@/lib/plan/consent';
import { note, warning, type Finding } from '@/lib/plan/finding';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { objectSubject, subjectFor } from '@/lib/plan/subject';
import { orderedWrites } from '@/lib/plan/write';
import { beginAction } from './action';
import { pauseRows } from './describe';

function switchPauses({ plan, summary }: Proposal, pauses: Pause[], { paused }: { paused: boolean }): void {
  const draft = new Draft(uniq(pauses.map(({ object }) => object)));
  for (const { object, path, value } of pauses) draft.set(object, path, paused ? value : undefined, 'paused');
  summary.fields = pauseRows(pauses, paused);
  plan.writes = orderedWrites(draft.revisions, (object) => isKind(object, CLUSTER));
}

function unseenEditWarnings(groups: Group[]): Finding[] {
  const edited = groups.filter(hasUnseenEdits);
  return edited.length > 0 ? [warning('unseen-edits', edited.map(groupSubject), {})] : [];
}

export function planPause(
  change: { type: 'pause-rollout'; group: GroupId },
  snapshot: ClusterSnapshot,
): Proposal {
  const { proposal, scope } = beginAction(change, snapshot);
  const group = scope?.group;
  if (!group?.object) return proposal;

  const pause = rolloutPauseOf(group, group.object);
  const subjects = [groupSubject(group)];
  switchPauses(proposal, [pause], { paused: true });
  proposal.plan.findings.push(
    pause.reach === 'group' ? warning('pauses-everything', subjects, {}) : note('still-scales', subjects, {}),
  );
  return proposal;
}

export function planResume(
  change: { type: 'resume-rollout'; group: GroupId },
  snapshot: ClusterSnapshot,
): Proposal {
  const { proposal, scope } = beginAction(change, snapshot);
  if (!scope) return proposal;

  const { group } = scope;
  const { findings, consents } = proposal.plan;
  const pauses = pausesOf(scope);
  const resumesCluster = pauses.some(({ reach }) => reach === 'cluster');
  switchPauses(proposal, pauses, { paused: false });
  if (resumesCluster) {
    findings.push(warning('resumes-cluster', [groupSubject(group)], { frozen: isFrozen(group.cluster) }));
    consents.push(consent('resume-cluster', [objectSubject(group.cluster)], {}));
  }
  findings.push(...unseenEditWarnings(resumesCluster ? groupsIn(snapshot.ref, snapshot.objects) : [group]));
  return proposal;
}

export function planFreeze(cluster: KubeObject): Proposal {
  const subjects = [objectSubject(cluster)];
  const proposal = propose(action('freeze-cluster', subjects, {}));
  if (isFrozen(cluster)) return proposal;

  switchPauses(proposal, [freezeOf(cluster)], { paused: true });
  proposal.plan.findings.push(
    warning('freeze/stops-all-work', subjects, {}),
    note('freeze/pods-keep-running', subjects, {}),
  );
  return proposal;
}

export function planUnfreeze({ ref, objects }: ClusterSnapshot): Proposal {
  const subjects = [subjectFor(CLUSTER.kind, ref)];
  const proposal = propose(action('unfreeze-cluster', subjects, {}));
  const cluster = findObject(objects, { ...CLUSTER, ...ref });
  if (!cluster || !isFrozen(cluster)) return proposal;

  switchPauses(proposal, [freezeOf(cluster)], { paused: false });
  const { findings } = proposal.plan;
  const groups = groupsIn(ref, objects);
  const stillPaused = groups.filter((group) => pausesOf({ group, objects }).length > 1);
  findings.push(...unseenEditWarnings(groups), note('unfreeze', subjects, {}));
  if (stillPaused.length > 0) findings.push(note('still-paused', stillPaused.map(groupSubject), {}));
  return proposal;
}
