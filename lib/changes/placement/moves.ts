/** From what is to become of each workload to writes, and to the rows of the review. */
import { dequal as equal } from 'dequal';
import type { FieldChange, Plan, Write } from '@/lib/changes/plan';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/kube/path';
import { formatAffinity, formatSelector, formatToleration } from '@/lib/placement/describe';
import { placed, sameTemplate, targetOf, type Own } from '@/lib/placement/place';
import { rolloutOf, runsPod } from '@/lib/placement/progress';
import { selectorTerm } from '@/lib/placement/resolve';
import { ruleOf, type Rule } from '@/lib/placement/rule';
import { readable, type WorkloadRecord } from '@/lib/placement/stored';
import { labelOf, schedulingPartOf, type Template, type Workload } from '@/lib/placement/workload';
import { count } from '@/lib/text';
import type { Move, Scene, Subject } from './scene';

export function changesTemplate({ workload, target }: Move): boolean {
  return !sameTemplate(workload, target);
}

function snapshotOf({ record, affinity }: Workload): WorkloadRecord['previous'] {
  const stored = readable(record);
  if (!stored) return { level: 'workload', template: ruleOf(affinity) };
  const { previous, ...earlier } = stored;
  return { level: 'workload', template: ruleOf(affinity), placed: earlier };
}

/** `cause` is what Roll back will undo. */
export function moveOf(subject: Subject, namespace: Rule, own: Own, cause: 'namespace' | 'workload'): Move {
  const move = { ...subject, own, target: targetOf(subject.workload, namespace, own) };
  const { record } = move.target;
  if (!record || !changesTemplate(move)) return move;
  const previous = cause === 'namespace' ? { level: cause } : snapshotOf(subject.workload);
  return { ...move, target: { ...move.target, record: { ...record, previous } } };
}

export function workloadWrite(before: KubeObject | undefined, after: KubeObject | undefined): Write {
  return { before, after, origins: [], on: 'workload', commits: true };
}

/** An ordered StatefulSet waits for ever on a pod that has no node, even once its template is mended. */
function stuckPods({ object, workload }: Move, { unscheduled }: Scene): KubeObject[] {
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

function rowOf({ object, workload, target }: Move): FieldChange {
  const { held } = rolloutOf(object);
  return {
    label: held ? `${labelOf(workload)} follows ${held}` : `${labelOf(workload)} restarts`,
    before: describeTemplate(workload, target),
    after: describeTemplate(target, workload),
  };
}

/** Adds the moves to a plan whose own writes come first. */
export function withMoves(plan: Plan, moves: Move[], scene: Scene): Plan {
  const changing = moves.filter(changesTemplate);
  const restarting = changing.filter(({ object }) => !rolloutOf(object).held).length;
  const stuck = changing.flatMap((move) => stuckPods(move, scene));
  const patches = moves
    .map(({ object, target }) =>
      workloadWrite(schedulingPartOf(object), placed(schedulingPartOf(object), target)),
    )
    .filter(({ before, after }) => !equal(before, after));
  const independent = plan.writes.length + patches.length > 1;
  const writes = [
    ...plan.writes,
    ...[...patches, ...stuck.map((pod) => workloadWrite(pod, undefined))].map((write) => ({
      ...write,
      independent,
    })),
  ];
  const summary =
    restarting > 0 ? `${count(restarting, 'workload')} will restart.` : 'No workload restarts now.';
  return {
    ...plan,
    accepted:
      restarting > 0
        ? `Restarting ${count(restarting, 'workload')}`
        : 'Placement is saved, and nothing restarts',
    fields: [...plan.fields, ...changing.map(rowOf)],
    writes,
    notes: [
      ...(writes.length > 0 ? [{ kind: 'restarts', message: summary }] : []),
      ...stuck.map(({ metadata }) => ({
        kind: 'stuck-pod',
        message: `The Pending pod ${metadata.name} is deleted, since its StatefulSet would wait for it for ever. It never ran.`,
      })),
      ...plan.notes,
    ],
  };
}
