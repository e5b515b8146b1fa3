/** Plans the move of a group's pods to a new group. */
import { chunk, range } from 'es-toolkit';
import { MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { findGroup, standingMachines } from '@/lib/capi/group';
import { desiredOf } from '@/lib/capi/settings/scaling';
import { groupGone, groupSubject } from '@/lib/features/groups/findings';
import type { MoveGroup } from '@/lib/features/operations/schemas';
import { blocker } from '@/lib/plan/finding';
import { ownerFinding, stepFor, type ClusterFacts, type OperationPlan, type PlannedStep } from './plan';

/** The old group is deleted in the end, so every pod has to go. The review names what is lost, and asks for it. */
const EVERY_POD = { localData: true, unmanaged: true };

/** The last batch also takes the nodes that have come meanwhile. */
const ALL_THE_REST = Number.MAX_SAFE_INTEGER;

export function planMove(request: MoveGroup, facts: ClusterFacts): OperationPlan {
  const { create, batch, soakSeconds, approval, window } = request;
  const plan: OperationPlan = {
    goal: { type: 'move-group', from: request.group.name, to: create.name },
    steps: [],
    findings: [],
    images: [],
    window,
  };
  const old = findGroup(facts.groups, request.group);
  if (!old) return { ...plan, findings: [groupGone(request.group)] };
  if (old.role !== 'worker')
    return { ...plan, findings: [blocker('not-possible/move', [groupSubject(old)], {})] };
  const owned = ownerFinding(facts, old, request);
  if (owned) return { ...plan, findings: [owned] };

  const group = { name: old.name, kind: old.kind };
  const nodes = standingMachines(old, facts.machines ?? []).length;
  const batches = chunk(range(nodes), batch);
  const drains = batches.map(({ length }, index): PlannedStep => {
    const isLast = index === batches.length - 1;
    const step = stepFor(
      facts,
      old,
      { type: 'drain-group', group, consent: EVERY_POD, batch: isLast ? ALL_THE_REST : batch },
      length,
    );
    return { ...step, ...(isLast && soakSeconds && { soakSeconds }) };
  });
  const steps: PlannedStep[] = [
    {
      ...stepFor(facts, old, create, create.settings.replicas ?? desiredOf(old) ?? 0),
      group: { name: create.name, kind: MACHINE_DEPLOYMENT.kind },
    },
    stepFor(facts, old, { type: 'cordon-group', group }, nodes),
    ...drains,
    { ...stepFor(facts, old, { type: 'delete-group', group }, nodes), approval: 'needed' },
  ];
  return {
    ...plan,
    steps: steps.map((step, index) =>
      approval === 'steps' && index > 0 ? { ...step, approval: 'needed' } : step,
    ),
  };
}
