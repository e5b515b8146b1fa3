/** Everything that is stuck in one cluster, the worst of each group first. */
import { ownsMachine, type Group } from '@/lib/capi/group';
import { SETTINGS } from '@/lib/capi/settings';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { groupBy } from '@/lib/collections';
import { toGroupRow } from '@/lib/views/group-row';
import { conclude, groupKey, type Diagnosis, type Observation } from './diagnosis';
import { toPatient, type Facts, type Patient } from './facts';
import { clusterPause, observeGroup, unexplainedStall } from './group';
import { isMoving, observeMachine } from './machine';

const SEVERITIES = ['error', 'warning', 'info'];

function worstFirst(a: Diagnosis, b: Diagnosis): number {
  const rank = ({ severity }: Diagnosis): number => SEVERITIES.indexOf(severity);
  return rank(a) - rank(b) || (a.since ?? '').localeCompare(b.since ?? '') || a.id.localeCompare(b.id);
}

function diagnoseMachines(
  patients: Patient[],
  facts: Facts,
  group: Diagnosis['group'],
  deadlineMs: number,
): Diagnosis[] {
  return patients.flatMap((patient) => {
    const setting = { subject: patient.machine.name, group, deadlineMs, now: facts.now };
    return conclude(observeMachine(patient, facts, deadlineMs), setting);
  });
}

function diagnoseGroup(group: Group, patients: Patient[], facts: Facts): Diagnosis[] {
  const { objects, now } = facts;
  const scope = { group, objects };
  const id = { name: group.name, kind: group.kind };
  const deadlineMs =
    (SETTINGS.progressDeadlineSeconds.read(scope) ?? DEFAULTS.progressDeadlineSeconds) * 1000;
  const subject = { group, row: toGroupRow(scope, facts, now), patients, facts };
  const ofGroup = (found: Observation | undefined): Diagnosis[] =>
    // A group can wait on two pauses at once.
    found
      ? conclude(found, {
          subject: `${groupKey(id)}/${found.evidence[0]?.object.kind}`,
          group: id,
          deadlineMs,
          now,
        })
      : [];

  const frozen = ofGroup(clusterPause(subject));
  if (frozen.length > 0) {
    const standing = patients.filter((patient) => !isMoving(patient));
    return [...frozen, ...diagnoseMachines(standing, facts, id, deadlineMs)];
  }
  const found = [
    ...observeGroup(subject).flatMap(ofGroup),
    ...diagnoseMachines(patients, facts, id, deadlineMs),
  ];
  const explained = found.some(({ cause }) => !cause.startsWith('autoscaler'));
  return [...found, ...(explained ? [] : ofGroup(unexplainedStall(subject)))].sort(worstFirst);
}

export function diagnoseCluster(facts: Facts): Diagnosis[] {
  const patients = facts.machines
    .filter(({ unsettled }) => unsettled)
    .map((machine) => toPatient(machine, facts));
  const byGroup = groupBy(patients, ({ machine }) =>
    facts.groups.find((group) => ownsMachine(group, machine)),
  );
  return [
    ...facts.groups.flatMap((group) => diagnoseGroup(group, byGroup.get(group) ?? [], facts)),
    ...diagnoseMachines(byGroup.get(undefined) ?? [], facts, null, DEFAULTS.progressDeadlineSeconds * 1000),
  ];
}

/** Suspended repair names its nodes already, so it takes over their remedies and their lines go. */
export function withoutRepeats(diagnoses: Diagnosis[]): Diagnosis[] {
  const down = new Map(
    diagnoses.filter(({ cause }) => cause === 'node-down').map((each) => [each.machines[0], each]),
  );
  const absorbed = ({ cause, machines }: Diagnosis): Diagnosis[] =>
    cause === 'repair-suspended' ? machines.flatMap((machine) => down.get(machine) ?? []) : [];
  const repeats = new Set(diagnoses.flatMap(absorbed));
  return diagnoses
    .filter((each) => !repeats.has(each))
    .map((each) => ({ ...each, remedies: [each, ...absorbed(each)].flatMap(({ remedies }) => remedies) }));
}
