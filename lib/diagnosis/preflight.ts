/** Checks that keep Cluster API from adding or repairing machines. */
import { conditionsOf } from '@/lib/capi/api';
import { bulletsOf, preflightChecksIn } from '@/lib/capi/messages';
import { findCondition, type Condition } from '@/lib/kube/conditions';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { nameList } from '@/lib/text';
import { gist, PATIENCE, quote, type Observation } from './diagnosis';
import type { Patient } from './facts';

const MATCH_VERSION =
  "Give the group the control plane's version, with the matching VM template, in Group Configuration.";
const AWAIT_UPGRADE = 'Wait for the control plane. If it does not move, see why on its own card.';

const CHECKS = new Map([
  ['ControlPlaneIsStable', ['the control plane is being created or upgraded', AWAIT_UPGRADE]],
  ['KubernetesVersionSkew', ["its version is too far from the control plane's", MATCH_VERSION]],
  ['KubeadmVersionSkew', ["kubeadm joins only nodes of the control plane's minor version", MATCH_VERSION]],
  ['ControlPlaneVersionSkew', ["it does not have the control plane's version yet", AWAIT_UPGRADE]],
]);

interface Report {
  object: ObjectRef;
  condition: Condition;
}

/** Only the MachineSet names the check; its MachineDeployment just says that it is scaling up. */
function setReport(set: KubeObject): Report[] {
  const conditions = conditionsOf(set);
  const condition = findCondition(conditions, 'ScalingUp') ?? findCondition(conditions, 'MachinesCreated');
  return condition ? [{ object: refOf(set), condition }] : [];
}

function repairReport({ ref, conditions }: Patient): Report[] {
  const condition = findCondition(conditions, 'OwnerRemediated');
  return condition ? [{ object: ref, condition }] : [];
}

export function workerPreflight(sets: KubeObject[], patients: Patient[]): Observation | undefined {
  const fails = ({ condition }: Report): boolean => preflightChecksIn(condition.message).length > 0;
  const adding = sets.flatMap(setReport).find(fails);
  const report = adding ?? patients.flatMap(repairReport).find(fails);
  if (!report) return undefined;
  const [check = '', ...others] = preflightChecksIn(report.condition.message);
  const [meaning, nextStep = 'Remove what the check names. Cluster API then goes on by itself.'] =
    CHECKS.get(check) ?? [];
  return {
    cause: 'preflight',
    summary: `Preflight check ${nameList([check, ...others])} lets no machine be ${adding ? 'added' : 'repaired'}${meaning ? `: ${meaning}` : ''}`,
    since: report.condition.since,
    severity: 'warning',
    blocks: !!adding,
    evidence: quote(report.object, [report.condition]),
    nextStep,
    notice: nextStep === MATCH_VERSION ? 'BehindControlPlane' : undefined,
  };
}

/** Reasons that have a diagnosis of their own. */
const TOLD_ELSEWHERE = /not exist|deletion/;

export function controlPlanePreflight(object: KubeObject): Observation | undefined {
  const condition = conditionsOf(object).find(
    ({ type, status }) => ['ScalingUp', 'ScalingDown'].includes(type) && status === 'True',
  );
  const reasons = bulletsOf(condition?.message).filter((reason) => !TOLD_ELSEWHERE.test(reason));
  if (reasons.length === 0) return undefined;
  const health = ['EtcdClusterHealthy', 'ControlPlaneComponentsHealthy']
    .map((type) => findCondition(conditionsOf(object), type))
    .filter((found) => found?.status !== 'True');
  return {
    cause: 'preflight',
    summary: `A preflight check holds the control plane: ${gist(reasons.join('; '))}`,
    since: condition?.since,
    // Each new member is unhealthy for a while.
    patienceMs: PATIENCE.machine,
    severity: 'warning',
    blocks: true,
    evidence: quote(refOf(object), [condition, ...health]),
    nextStep:
      'The control plane changes only while all its members are healthy. Repair the member that is not.',
  };
}
