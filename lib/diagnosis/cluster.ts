/** Everything that is stuck in one cluster, the worst of each group first. */
import { ownsMachine, type Group } from '@/lib/capi/group';
import { SETTINGS } from '@/lib/capi/settings';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { groupBy } from '@/lib/base/collections';
import { groupProgressOf } from '@/lib/capi/progress';
import { subjectFor } from '@/lib/plan/subject';
import {
  contextWithoutGroup,
  DIAGNOSIS_SEVERITIES,
  finishDiagnosis,
  groupKey,
  type Diagnosis,
  type DiagnosisContext,
  type DraftDiagnosis,
} from './diagnosis';
import { toUnsettledMachine, type DiagnosisInput, type UnsettledMachine } from './input';
import { clusterPause, knownGroupCauses, unexplainedStall, type GroupInput } from './group';
import { diagnoseMachine, isComingOrGoing } from './machine';

function worstFirst(a: Diagnosis, b: Diagnosis): number {
  const rank = ({ severity }: Diagnosis): number => DIAGNOSIS_SEVERITIES.indexOf(severity);
  return rank(a) - rank(b) || (a.since ?? '').localeCompare(b.since ?? '') || a.id.localeCompare(b.id);
}

function diagnoseMachines(
  unsettledMachines: UnsettledMachine[],
  input: DiagnosisInput,
  context: DiagnosisContext,
): Diagnosis[] {
  return unsettledMachines.flatMap((unsettled) =>
    finishDiagnosis(diagnoseMachine(unsettled, input, context.deadlineMs), unsettled.machine.name, context),
  );
}

function diagnoseGroup(
  group: Group,
  unsettledMachines: UnsettledMachine[],
  input: DiagnosisInput,
): Diagnosis[] {
  const { objects, now } = input;
  const scope = { group, objects };
  const deadlineSeconds = SETTINGS.progressDeadlineSeconds.read(scope) ?? DEFAULTS.progressDeadlineSeconds;
  const context = { group: { name: group.name, kind: group.kind }, deadlineMs: deadlineSeconds * 1000, now };
  const subjects = [
    subjectFor(group.kind, { name: group.name, namespace: group.cluster.metadata.namespace }),
  ];
  const groupInput: GroupInput = {
    group,
    subjects,
    progress: groupProgressOf(scope, input, now),
    unsettledMachines,
    input,
  };
  // A group can wait on two pauses at once, so the ID also says which kind of object was found.
  const finish = (draft: DraftDiagnosis | undefined): Diagnosis[] =>
    draft
      ? finishDiagnosis(draft, `${groupKey(context.group)}/${draft.evidence[0]?.object.kind}`, context)
      : [];

  const frozen = finish(clusterPause(groupInput));
  if (frozen.length > 0) {
    const atRest = unsettledMachines.filter((unsettled) => !isComingOrGoing(unsettled));
    return [...frozen, ...diagnoseMachines(atRest, input, context)];
  }
  const found = [
    ...knownGroupCauses(groupInput).flatMap(finish),
    ...diagnoseMachines(unsettledMachines, input, context),
  ];
  const explained = found.some(({ kind }) => kind !== 'autoscaler-maximum' && kind !== 'autoscaler-backoff');
  return [...found, ...(explained ? [] : finish(unexplainedStall(groupInput)))].sort(worstFirst);
}

export function diagnoseCluster(input: DiagnosisInput): Diagnosis[] {
  const unsettledMachines = input.machines
    .filter(({ unsettled }) => unsettled)
    .map((machine) => toUnsettledMachine(machine, input));
  const byGroup = groupBy(unsettledMachines, ({ machine }) =>
    input.groups.find((group) => ownsMachine(group, machine)),
  );
  return [
    ...input.groups.flatMap((group) => diagnoseGroup(group, byGroup.get(group) ?? [], input)),
    ...diagnoseMachines(byGroup.get(undefined) ?? [], input, contextWithoutGroup(input.now)),
  ];
}

/** Suspended repair names its nodes already, so it takes over their remedies and their lines go. */
export function withoutRepeats(diagnoses: Diagnosis[]): Diagnosis[] {
  const down = new Map(
    diagnoses.filter(({ kind }) => kind === 'node-down').map((each) => [each.machines[0], each]),
  );
  const absorbed = ({ kind, machines }: Diagnosis): Diagnosis[] =>
    kind === 'repair-suspended' ? machines.flatMap((machine) => down.get(machine) ?? []) : [];
  const repeats = new Set(diagnoses.flatMap(absorbed));
  return diagnoses
    .filter((each) => !repeats.has(each))
    .map((each) => ({ ...each, remedies: [each, ...absorbed(each)].flatMap(({ remedies }) => remedies) }));
}
