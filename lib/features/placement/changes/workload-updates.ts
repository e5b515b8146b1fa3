/** From what is to become of each workload to writes, and to the rows of the review. */
import { dequal as equal } from 'dequal';
import { count } from '@/lib/base/text';
import { note } from '@/lib/plan/finding';
import { action, type Action, type FieldChange, type Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import type { PlacementKinds } from '@/lib/features/placement/kinds';
import type { Write } from '@/lib/plan/write';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import {
  formatAffinity,
  formatSelector,
  formatToleration,
  WHEN_PODS_FOLLOW,
} from '@/lib/features/placement/describe';
import { placed, sameTemplate, targetOf, type Own } from '@/lib/features/placement/place';
import { rolloutOf, runsPod } from '@/lib/features/placement/progress';
import { selectorTerm } from '@/lib/features/placement/resolve';
import { ruleOf, type Rule } from '@/lib/features/placement/rule';
import { readable, type WorkloadRecord } from '@/lib/features/placement/stored';
import { labelOf, schedulingPartOf, type Template, type Workload } from '@/lib/features/placement/workload';
import { withdrawalOf } from './daemon-sets';
import type { WorkloadUpdate, NamespaceState, LiveWorkload } from './namespace-state';

export function changesTemplate({ workload, target }: WorkloadUpdate): boolean {
  return !sameTemplate(workload, target);
}

function snapshotOf({ record, affinity }: Workload): WorkloadRecord['previous'] {
  const stored = readable(record);
  if (!stored) return { level: 'workload', template: ruleOf(affinity) };
  const { previous, ...earlier } = stored;
  return { level: 'workload', template: ruleOf(affinity), placed: earlier };
}

/** Whether its pods wait for a node since the last change at this level. Such terms are no way back. */
export function isStuckSince(
  level: 'namespace' | 'workload',
  { object, workload }: LiveWorkload,
  { unscheduled }: Pick<NamespaceState, 'unscheduled'>,
): boolean {
  const rollout = rolloutOf(object);
  return (
    readable(workload.record)?.previous?.level === level &&
    (rollout.underWay || !rollout.pods?.ready) &&
    unscheduled.some((pod) => runsPod(workload, rollout, pod))
  );
}

/** `cause` is what Roll back will undo. */
export function updateOf(
  live: LiveWorkload,
  namespace: Rule,
  own: Own,
  cause: 'namespace' | 'workload',
  state: NamespaceState,
): WorkloadUpdate {
  const update = { ...live, own, target: targetOf(live.workload, namespace, own) };
  const { record } = update.target;
  if (!record || !changesTemplate(update)) return update;
  if (cause === 'workload' && isStuckSince(cause, live, state)) return update;
  const previous = cause === 'namespace' ? { level: cause } : snapshotOf(live.workload);
  return { ...update, target: { ...update.target, record: { ...record, previous } } };
}

export function workloadWrite(before: KubeObject | undefined, after: KubeObject | undefined): Write {
  return { before, after, origins: [], on: 'workload', commits: true };
}

/** An ordered StatefulSet waits for ever on a pod that has no node, even once its template is repaired. */
function stuckPods({ object, workload }: WorkloadUpdate, { unscheduled }: NamespaceState): KubeObject[] {
  const rollout = rolloutOf(object);
  const ordered = stringAt(object, ['spec', 'podManagementPolicy']) === 'OrderedReady';
  return unscheduled
    .filter((pod) => ordered && !rollout.held && runsPod(workload, rollout, pod))
    .map(({ name, namespace, uid }) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, namespace, uid },
    }));
}

function describeTemplate(template: Template, other: Template): string {
  const { affinity, nodeSelector, tolerations } = template;
  const extra = tolerations.filter((each) => !other.tolerations.some((twin) => equal(each, twin)));
  return [
    formatAffinity(affinity),
    Object.keys(nodeSelector).length > 0 && `nodeSelector ${formatSelector(selectorTerm(nodeSelector))}`,
    extra.length > 0 && `tolerates ${extra.map(formatToleration).join(', ')}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function describeOutcome(update: WorkloadUpdate, state: NamespaceState): string {
  const nodes = withdrawalOf(update, state)?.nodes;
  if (nodes) return `leaves ${nodes.lost.length} of its ${count(nodes.served, 'node')}`;
  const { held } = rolloutOf(update.object);
  return held ? `follows ${WHEN_PODS_FOLLOW[held]}` : 'restarts';
}

function rowOf(update: WorkloadUpdate, state: NamespaceState): FieldChange {
  const { workload, target } = update;
  return {
    label: `${labelOf(workload)} ${describeOutcome(update, state)}`,
    before: describeTemplate(workload, target),
    after: describeTemplate(target, workload),
  };
}

function restartsPods(update: WorkloadUpdate): boolean {
  return changesTemplate(update) && !rolloutOf(update.object).held;
}

/** `named` is the workload that the change names, if it names one. */
export function placementAction(
  kind: keyof PlacementKinds['actions'],
  { namespace }: NamespaceState,
  named: LiveWorkload | undefined,
  updates: WorkloadUpdate[] = [],
): Action {
  const objects = named ? [namespace, named.object] : [namespace];
  return action(kind, objects.map(objectSubject), { restarting: updates.filter(restartsPods).length });
}

/** The proposal's own writes come first. */
export function addUpdates(
  { plan, summary, impact }: Pick<Proposal, 'plan' | 'summary' | 'impact'>,
  updates: WorkloadUpdate[],
  state: NamespaceState,
): void {
  const changing = updates.filter(changesTemplate);
  const stuck = changing.flatMap((update) =>
    stuckPods(update, state).map((pod) => ({ pod, owner: update.object })),
  );
  const patches = updates
    .map(({ object, target }) =>
      workloadWrite(schedulingPartOf(object), placed(schedulingPartOf(object), target)),
    )
    .filter(({ before, after }) => !equal(before, after));
  const independent = plan.writes.length + patches.length > 1;
  const deletions = stuck.map(({ pod }) => workloadWrite(pod, undefined));
  plan.writes.push(...[...patches, ...deletions].map((write) => ({ ...write, independent })));
  summary.fields.push(...changing.map((update) => rowOf(update, state)));
  impact.withdrawals = changing.flatMap((update) => withdrawalOf(update, state) ?? []);
  const restarting = updates.filter(restartsPods).map(({ object }) => objectSubject(object));
  plan.findings.unshift(
    ...(plan.writes.length > 0 ? [note('restarts', restarting, {})] : []),
    ...stuck.map(({ pod, owner }) => note('stuck-pod', [objectSubject(owner)], { pod: pod.metadata.name })),
  );
}
