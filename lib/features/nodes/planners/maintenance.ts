import { blocker, note, warning } from '@/lib/plan/finding';
import type { Plan } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { MAINTENANCE, SCALE_DOWN_DISABLED, SKIP_REMEDIATION, type Maintenance } from '@/lib/kube/maintenance';
import { stringAt } from '@/lib/base/path';
import { encodeStored } from '@/lib/base/stored';
import { schedulingRow } from '@/lib/features/nodes/describe';
import type { StartMaintenance } from '@/lib/features/nodes/schemas';
import { assessDrain, enqueueWrites, type DrainingChange, type DrainInput } from './drain';
import { existingNodes, nodeSubjects, proposeFor, type ExistingNode, type SelectedNode } from './selection';
import { annotationPath, FORGET_DRAIN, patchWrites, UNSCHEDULABLE, type PathEdit } from './writes';

const SKIP = annotationPath(SKIP_REMEDIATION);
const NO_SCALE_DOWN = annotationPath(SCALE_DOWN_DISABLED);
const RECORD = annotationPath(MAINTENANCE.key);

/** The value that tells our `skip-remediation` from one that someone else set, and that must stay. */
const OURS = MAINTENANCE.key;

function holdOffHealthChecks(plan: Plan, { node, machine }: ExistingNode): void {
  const subjects = nodeSubjects(node);
  if (!machine) {
    if (node.clusterApi.machine) plan.findings.push(warning('machine-unknown', subjects, {}));
    return;
  }
  if (machine.deletedAt) plan.findings.push(blocker('deleting/maintenance', subjects, {}));
  if (machine.failedHealthCheck) plan.findings.push(warning('repair-pending', subjects, {}));
  if (stringAt(machine.object, SKIP) === undefined)
    plan.writes.push(...patchWrites('management', machine.object, [[SKIP, OURS]]));
}

export function planStartMaintenance(
  change: StartMaintenance,
  selection: SelectedNode[],
  input: DrainInput,
): Proposal<DrainingChange> {
  const { changeId: id, by, now } = input;
  const { reason, consent } = change;
  const proposal = proposeFor<DrainingChange>('start-maintenance', selection);
  const { plan, summary } = proposal;
  const queue = existingNodes(plan, selection).filter(({ node }) => {
    const earlier = node.maintenance;
    if (!earlier || earlier.id === id) return true;
    plan.findings.push(
      note('skipped/in-maintenance', nodeSubjects(node), { by: earlier.by, reason: earlier.reason }),
    );
    return false;
  });
  assessDrain(proposal, change, queue, input);
  for (const queued of queue) holdOffHealthChecks(plan, queued);
  for (const queued of queue) {
    const { name, node } = queued;
    const added = {
      cordon: !node.cordoned,
      scaleDownDisabled: stringAt(node.object, NO_SCALE_DOWN) !== 'true',
    };
    const record: Maintenance = { id, by, reason, since: new Date(now).toISOString(), added };
    const edits: PathEdit[] = [
      [NO_SCALE_DOWN, 'true'],
      [RECORD, encodeStored(MAINTENANCE, record)],
    ];
    summary.fields.push(schedulingRow(name, 'in-service', record));
    // `kubectl drain` alone would not hold off the autoscaler, so it follows the patch.
    plan.writes.push(
      ...enqueueWrites(queued, queue, { consent, edits }, input).map(
        ({ command, digestContent, ...write }) => ({
          ...write,
          followUp: command,
          digestContent: [digestContent, reason],
        }),
      ),
    );
  }
  if (queue.length > 0) plan.findings.push(note('held-off', nodeSubjects(...queue), {}));
  return proposal;
}

function endOnNode({ plan, summary }: Proposal, node: ExistingNode['node'], record: Maintenance): void {
  const { added } = record;
  const edits: PathEdit[] = [[RECORD, undefined], FORGET_DRAIN];
  if (added.cordon) edits.push([UNSCHEDULABLE, undefined]);
  if (added.scaleDownDisabled) edits.push([NO_SCALE_DOWN, undefined]);
  plan.writes.push(...patchWrites('workload', node.object, edits));
  summary.fields.push(
    schedulingRow(node.name, record, added.cordon || !node.cordoned ? 'schedulable' : 'still-cordoned'),
  );
}

export function planEndMaintenance(selection: SelectedNode[]): Proposal {
  const proposal = proposeFor('end-maintenance', selection);
  const { plan } = proposal;
  for (const selected of selection) {
    const { node, machine } = selected;
    const subjects = nodeSubjects(selected);
    // A Machine keeps its mark when its Node is deleted, or registers anew.
    const marked = machine && stringAt(machine.object, SKIP) === OURS;
    if (node?.maintenance) endOnNode(proposal, node, node.maintenance);
    else if (!marked) plan.findings.push(note('skipped/not-in-maintenance', subjects, {}));
    if (!marked) continue;
    plan.writes.push(...patchWrites('management', machine.object, [[SKIP, undefined]]));
    if (!node?.ready) plan.findings.push(warning('not-ready/end-maintenance', subjects, {}));
  }
  return proposal;
}
