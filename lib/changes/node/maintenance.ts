import type { Plan } from '@/lib/changes/plan';
import {
  MAINTENANCE,
  SCALE_DOWN_DISABLED,
  SKIP_REMEDIATION,
  type Maintenance,
} from '@/lib/drain/maintenance';
import { stringAt } from '@/lib/kube/path';
import { encodeStored } from '@/lib/stored';
import { FORGET_DRAIN } from './cordon';
import { describeDraining, queueing, type DrainInput } from './drain';
import type { StartMaintenance } from './schemas';
import {
  annotationPath,
  editing,
  planFor,
  skip,
  UNSCHEDULABLE,
  withNodes,
  type Edit,
  type NodeTarget,
  type Target,
} from './target';

const SKIP = annotationPath(SKIP_REMEDIATION);
const NO_SCALE_DOWN = annotationPath(SCALE_DOWN_DISABLED);
const NOTE = annotationPath(MAINTENANCE.key);

/** The value that tells our `skip-remediation` from one that someone else set, and that must stay. */
const OURS = MAINTENANCE.key;

function holdOffHealthChecks(plan: Plan, { name, node, machine }: NodeTarget): void {
  if (!machine) {
    const message = `The Machine of ${name} cannot be reached from here, so a health check may still replace it. Open the node under its Cluster instead.`;
    if (node.clusterApi.machine) plan.warnings.push({ kind: 'machine-unknown', message });
    return;
  }
  if (machine.deletedAt)
    plan.blockers.push({
      kind: 'deleting',
      message: `${name} is being deleted, and that cannot be held off.`,
    });
  if (machine.failedHealthCheck) {
    const message = `A health check has found ${name} unhealthy already, so its repair may still go ahead.`;
    plan.warnings.push({ kind: 'repair-pending', message });
  }
  if (stringAt(machine.object, SKIP) === undefined)
    plan.writes.push(...editing('management', machine.object, [[SKIP, OURS]]));
}

export function planStartMaintenance(change: StartMaintenance, targets: Target[], input: DrainInput): Plan {
  const { changeId: id, by, now } = input;
  const { reason, consent } = change;
  const plan = planFor(targets, 'Start maintenance of', 'Starting maintenance of');
  const queue = withNodes(plan, targets).filter((target) => {
    const { maintenance } = target.node;
    if (!maintenance || maintenance.id === id) return true;
    skip(plan, target, `it is in maintenance already (${maintenance.by}: ${maintenance.reason})`);
    return false;
  });
  describeDraining(plan, change, queue, input);
  for (const target of queue) holdOffHealthChecks(plan, target);
  for (const target of queue) {
    const { name, node } = target;
    const added = {
      cordon: !node.cordoned,
      scaleDownDisabled: stringAt(node.object, NO_SCALE_DOWN) !== 'true',
    };
    const note: Maintenance = { id, by, reason, since: new Date(now).toISOString(), added };
    const edits: Edit[] = [
      [NO_SCALE_DOWN, 'true'],
      [NOTE, encodeStored(MAINTENANCE, note)],
    ];
    plan.fields.push({ label: name, before: 'in service', after: `in maintenance (${by}: ${reason})` });
    // `kubectl drain` alone would not hold off the autoscaler, so the patch is shown instead.
    plan.writes.push(
      ...queueing(target, queue, { consent, edits }, input).map(({ command, essence, ...write }) => ({
        ...write,
        essence: [essence, reason],
      })),
    );
  }
  if (queue.length > 0) {
    const message =
      'Until maintenance ends, no health check and no autoscaler takes the machine away. A rollout or a lower count still can.';
    plan.notes.push({ kind: 'held-off', message });
  }
  return plan;
}

function endOnNode(plan: Plan, { name, node }: NodeTarget, { added, by, reason }: Maintenance): void {
  const edits: Edit[] = [[NOTE, undefined], FORGET_DRAIN];
  if (added.cordon) edits.push([UNSCHEDULABLE, undefined]);
  if (added.scaleDownDisabled) edits.push([NO_SCALE_DOWN, undefined]);
  plan.writes.push(...editing('workload', node.object, edits));
  plan.fields.push({
    label: name,
    before: `in maintenance (${by}: ${reason})`,
    after: added.cordon || !node.cordoned ? 'takes new pods' : 'cordoned, as it was before',
  });
}

export function planEndMaintenance(targets: Target[]): Plan {
  const plan = planFor(targets, 'End maintenance of', 'Ended maintenance of');
  for (const target of targets) {
    const { name, node, machine } = target;
    // A Machine keeps its mark when its Node is deleted, or registers anew.
    const marked = machine && stringAt(machine.object, SKIP) === OURS;
    if (node?.maintenance) endOnNode(plan, { ...target, node }, node.maintenance);
    else if (!marked) skip(plan, target, 'it is not in maintenance');
    if (!marked) continue;
    plan.writes.push(...editing('management', machine.object, [[SKIP, undefined]]));
    if (!node?.ready) {
      const message = `${name} is not Ready, so a health check may replace its machine at once.`;
      plan.warnings.push({ kind: 'not-ready', message });
    }
  }
  return plan;
}
