/** What holds up a group as a whole. */
import { conditionsOf } from '@/lib/capi/api';
import { everyConditionOf } from '@/lib/capi/condition-lists';
import { bootstrapRefOf, infrastructureRefOf, isTopology, type Group } from '@/lib/capi/group';
import { healthChecksOf } from '@/lib/capi/health-check';
import { machineSetsOf } from '@/lib/capi/machine-sets';
import { findCondition } from '@/lib/kube/conditions';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { numberAt } from '@/lib/kube/path';
import { nameList } from '@/lib/text';
import type { GroupRow } from '@/lib/views/group-row';
import { observeAutoscaler } from './autoscaler';
import { quote, type Observation } from './diagnosis';
import type { Facts, Patient } from './facts';
import { isMoving } from './machine';
import { heldByPause, pauseOn } from './pause';
import { controlPlanePreflight, workerPreflight } from './preflight';
import { rawEvidence, unknownCause } from './unknown';

export interface GroupCase {
  group: Group;
  row: GroupRow;
  patients: Patient[];
  facts: Facts;
}

const QUOTED_MACHINES = 5;

const namesOf = (patients: Patient[]): string[] => patients.map(({ machine }) => machine.name);

function setsOf({ group, facts }: GroupCase): KubeObject[] {
  return machineSetsOf({ group, objects: facts.machineSets });
}

/** What the group is about, as the start of a sentence. */
function workOf({ activity }: GroupRow): string | undefined {
  if (activity === 'Updating') return 'The rollout';
  return activity === 'Deleting' ? 'The deletion' : activity?.startsWith('Scaling') ? activity : undefined;
}

/** A paused Cluster stops the controllers of its machines too, so what they last reported is history. */
export function clusterPause({ group, row, patients }: GroupCase): Observation | undefined {
  const pause = pauseOn(group.cluster, 'field');
  const work = workOf(row);
  return pause && work
    ? { ...heldByPause(work, pause), machines: namesOf(patients.filter(isMoving)) }
    : undefined;
}

function ownPause(subject: GroupCase): Observation | undefined {
  const { group, row } = subject;
  const work = workOf(row);
  const { object } = group;
  const annotated = pauseOn(object, 'annotation');
  if (!work) return undefined;
  const [setPause] = setsOf(subject).flatMap((set) => pauseOn(set, 'annotation') ?? []);
  const pause = annotated ?? setPause ?? (row.activity === 'Updating' && pauseOn(object, 'field'));
  // `spec.paused` leaves no date, so the rollout's own stands in.
  const since = object && findCondition(conditionsOf(object), 'RollingOut')?.since;
  return pause ? heldByPause(work, pause.by === 'field' ? { ...pause, since } : pause) : undefined;
}

function missingTemplates({ group, row, facts }: GroupCase): Observation | undefined {
  const { object } = group;
  const missing = [infrastructureRefOf(group), bootstrapRefOf(group)].flatMap((ref) =>
    ref && facts.isMissing(ref) ? ref : [],
  );
  if (!object || missing.length === 0 || row.activity === 'Deleting') return undefined;
  const names = missing.map(({ kind, name }) => `${kind} ${name}`);
  const conditions = conditionsOf(object);
  const work = conditions.find(
    ({ type, status }) => ['ScalingUp', 'RollingOut'].includes(type) && status === 'True',
  );
  const reports = quote(refOf(object), [findCondition(conditions, 'ScalingUp')]).flatMap(
    ({ lines }) => lines,
  );
  return {
    cause: 'missing-template',
    summary: `${nameList(names)} ${missing.length > 1 ? 'do' : 'does'} not exist, so no machine can be made`,
    since: work?.since,
    severity: 'error',
    blocks: !!work,
    evidence: [
      {
        on: 'management',
        object: refOf(object),
        lines: [...names.map((name) => `Refers to ${name}`), ...reports],
      },
    ],
    nextStep: isTopology(group)
      ? "Check the Cluster's condition TopologyReconciled: its controller makes this template from the ClusterClass."
      : "Create the template again under that name, or point the group at one that exists, in the group's YAML.",
  };
}

function preflight(subject: GroupCase): Observation | undefined {
  const { role, object } = subject.group;
  if (role === 'control-plane') return object && controlPlanePreflight(object);
  return workerPreflight(setsOf(subject), subject.patients);
}

function stoppedRepair({ group, row, patients, facts }: GroupCase): Observation | undefined {
  const checks = healthChecksOf({ group, objects: facts.objects });
  const unwell = patients.filter((patient) => !isMoving(patient) && !patient.machine.ready);
  const [pause] = checks.flatMap((check) => pauseOn(check, 'annotation') ?? []);
  if (pause && unwell.length > 0) return { ...heldByPause('Repair', pause), machines: namesOf(unwell) };

  const notice = row.notices.find(({ kind }) => kind === 'RepairSuspended');
  const check = checks[row.health.findIndex(({ suspended }) => suspended)];
  if (!notice || !check) return undefined;
  const condition = findCondition(conditionsOf(check), 'RemediationAllowed');
  const failed = patients.filter(({ machine }) => machine.failedHealthCheck);
  return {
    cause: 'repair-suspended',
    summary: notice.message.replace(/\.$/, ''),
    since: condition?.since,
    severity: 'error',
    blocks: false,
    machines: namesOf(failed),
    evidence: [
      ...quote(refOf(check), [condition]),
      ...failed
        .slice(0, QUOTED_MACHINES)
        .flatMap(({ ref, conditions }) => quote(ref, [findCondition(conditions, 'HealthCheckSucceeded')])),
    ],
    nextStep:
      'So many failures at once often share a cause, such as a network or a host, that new machines would not cure. Look for it first. Then replace the machines yourself, or raise the limit in Group Configuration.',
    notice: notice.kind,
  };
}

export function observeGroup(subject: GroupCase): Observation[] {
  const { group, row, facts } = subject;
  return [
    ownPause(subject),
    missingTemplates(subject),
    preflight(subject),
    stoppedRepair(subject),
    observeAutoscaler(group, facts, row.activity === 'Scaling up'),
  ].filter((found) => found !== undefined);
}

/** For a group that has passed its deadline with nothing else to blame. */
export function unexplainedStall(subject: GroupCase): Observation | undefined {
  const { group, row, facts } = subject;
  const notice = row.notices.find(({ kind }) => kind === 'ProgressDeadlineExceeded');
  if (!notice || !group.object) return undefined;
  const sets = setsOf(subject).filter((set) =>
    ['spec', 'status'].some((part) => numberAt(set, [part, 'replicas'])),
  );
  const evidence = [group.object, ...sets].map((object) =>
    rawEvidence(refOf(object), everyConditionOf(object)),
  );
  return {
    ...unknownCause(notice.message.replace(/\.$/, ''), evidence, facts.gaps),
    // The notice has its duration in it.
    since: undefined,
    severity: 'error',
    blocks: true,
    notice: notice.kind,
  };
}
