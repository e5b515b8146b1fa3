/** What holds up a group as a whole. */
import { numberAt } from '@/lib/base/path';
import { conditionsOf } from '@/lib/capi/api';
import { everyConditionOf } from '@/lib/capi/condition-lists';
import { bootstrapRefOf, infrastructureRefOf, isTopology, type Group } from '@/lib/capi/group';
import { healthChecksOf, healthCheckStatusOf } from '@/lib/capi/health-check';
import { machineSetsOf } from '@/lib/capi/machine-sets';
import { unhealthyNamesOf, type GroupActivity, type GroupProgress } from '@/lib/capi/progress';
import { readCheck } from '@/lib/capi/settings/health-checks';
import { findCondition } from '@/lib/kube/conditions';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import { diagnoseAutoscaler } from './autoscaler';
import type { DraftDiagnosis } from './diagnosis';
import { conditionDetails, quoteConditions, quoteAllConditions, type EvidenceDetail } from './evidence';
import type { DiagnosisInput, UnsettledMachine } from './input';
import type { PausedWork } from './kinds';
import { isComingOrGoing } from './machine';
import { heldByPause, pauseOn } from './pause';
import { controlPlanePreflight, workerPreflight } from './preflight';

export interface GroupInput {
  group: Group;
  /** Those of a diagnosis of this group. */
  subjects: Subject[];
  progress: GroupProgress;
  unsettledMachines: UnsettledMachine[];
  input: DiagnosisInput;
}

const QUOTED_MACHINES = 5;

/** Outdated machines wait for a person, so no pause holds them up. */
const WORK: Partial<Record<GroupActivity, PausedWork>> = {
  updating: { type: 'rollout' },
  deleting: { type: 'group-deletion' },
  'scaling-up': { type: 'scaling-up' },
  'scaling-down': { type: 'scaling-down' },
};

const machineNames = (unsettledMachines: UnsettledMachine[]): string[] =>
  unsettledMachines.map(({ machine }) => machine.name);

function setsOf({ group, input }: GroupInput): KubeObject[] {
  return machineSetsOf({ group, objects: input.machineSets });
}

/** A paused Cluster stops the controllers of its machines too, so what they last reported is history. */
export function clusterPause({
  group,
  subjects,
  progress,
  unsettledMachines,
}: GroupInput): DraftDiagnosis | undefined {
  const pause = pauseOn(group.cluster, 'field');
  const work = progress.activity && WORK[progress.activity];
  if (!pause || !work) return undefined;
  return {
    ...heldByPause(subjects, work, pause),
    machines: machineNames(unsettledMachines.filter(isComingOrGoing)),
  };
}

function ownPause(groupInput: GroupInput): DraftDiagnosis | undefined {
  const { group, subjects, progress } = groupInput;
  const { object } = group;
  const work = progress.activity && WORK[progress.activity];
  if (!work) return undefined;
  const [setPause] = setsOf(groupInput).flatMap((set) => pauseOn(set, 'annotation') ?? []);
  const pause =
    pauseOn(object, 'annotation') ?? setPause ?? (work.type === 'rollout' && pauseOn(object, 'field'));
  if (!pause) return undefined;
  // `spec.paused` leaves no date, so the rollout's own stands in.
  const since = object && findCondition(conditionsOf(object), 'RollingOut')?.since;
  return heldByPause(subjects, work, pause.by === 'field' ? { ...pause, since } : pause);
}

function missingTemplates({ group, subjects, progress, input }: GroupInput): DraftDiagnosis | undefined {
  const { object } = group;
  const templates = [infrastructureRefOf(group), bootstrapRefOf(group)].flatMap((ref) =>
    ref && input.isMissing(ref) ? subjectFor(ref.kind, ref) : [],
  );
  if (!object || templates.length === 0 || progress.activity === 'deleting') return undefined;
  const conditions = conditionsOf(object);
  const work = conditions.find(
    ({ type, status }) => ['ScalingUp', 'RollingOut'].includes(type) && status === 'True',
  );
  const details = [
    ...templates.map((target): EvidenceDetail => ({ kind: 'reference', target })),
    ...conditionDetails([findCondition(conditions, 'ScalingUp')]),
  ];
  return {
    kind: 'missing-template',
    subjects,
    params: { templates, topology: isTopology(group) },
    since: work?.since,
    severity: 'error',
    blocks: !!work,
    evidence: [{ on: 'management', object: refOf(object), details }],
  };
}

function preflight(groupInput: GroupInput): DraftDiagnosis | undefined {
  const { group, subjects, unsettledMachines } = groupInput;
  if (group.role === 'control-plane') return group.object && controlPlanePreflight(subjects, group.object);
  return workerPreflight(subjects, setsOf(groupInput), unsettledMachines);
}

function stoppedRepair({
  group,
  subjects,
  progress,
  unsettledMachines,
  input,
}: GroupInput): DraftDiagnosis | undefined {
  const checks = healthChecksOf({ group, objects: input.objects });
  const notReady = unsettledMachines.filter(
    (unsettled) => !isComingOrGoing(unsettled) && !unsettled.machine.ready,
  );
  const [pause] = checks.flatMap((check) => pauseOn(check, 'annotation') ?? []);
  if (pause && notReady.length > 0)
    return { ...heldByPause(subjects, { type: 'repair' }, pause), machines: machineNames(notReady) };

  const [suspended] = checks.flatMap((check) => {
    const { suspension } = healthCheckStatusOf(check, readCheck(check, group));
    return suspension ? { check, suspension } : [];
  });
  if (!suspended) return undefined;
  const { check, suspension } = suspended;
  const condition = findCondition(conditionsOf(check), 'RemediationAllowed');
  const failed = unsettledMachines.filter(({ machine }) => machine.failedHealthCheck);
  return {
    kind: 'repair-suspended',
    subjects,
    params: { ...suspension, unhealthyNames: unhealthyNamesOf(progress) },
    since: condition?.since,
    severity: 'error',
    blocks: false,
    machines: machineNames(failed),
    evidence: [
      ...quoteConditions(refOf(check), [condition]),
      ...failed
        .slice(0, QUOTED_MACHINES)
        .flatMap(({ ref, conditions }) =>
          quoteConditions(ref, [findCondition(conditions, 'HealthCheckSucceeded')]),
        ),
    ],
  };
}

export function knownGroupCauses(groupInput: GroupInput): DraftDiagnosis[] {
  const { group, subjects, progress, input } = groupInput;
  return [
    ownPause(groupInput),
    missingTemplates(groupInput),
    preflight(groupInput),
    stoppedRepair(groupInput),
    diagnoseAutoscaler(subjects, group, input, progress.activity === 'scaling-up'),
  ].filter((found) => found !== undefined);
}

/** For a group that has passed its deadline with nothing else to blame. */
export function unexplainedStall(groupInput: GroupInput): DraftDiagnosis | undefined {
  const { group, subjects, progress, input } = groupInput;
  const { stalledForMs } = progress;
  if (!stalledForMs || !group.object) return undefined;
  const sets = setsOf(groupInput).filter((set) =>
    ['spec', 'status'].some((part) => numberAt(set, [part, 'replicas'])),
  );
  return {
    kind: 'unknown/stalled',
    subjects,
    params: { stalledForMs, readErrors: input.readErrors },
    // The duration is in the params already.
    since: undefined,
    severity: 'error',
    blocks: true,
    evidence: [group.object, ...sets].map((object) =>
      quoteAllConditions(refOf(object), everyConditionOf(object)),
    ),
  };
}
