/** Checks that keep Cluster API from adding or repairing machines. */
import { conditionsOf } from '@/lib/capi/api';
import { bulletsOf, preflightChecksIn } from '@/lib/capi/messages';
import { findCondition, type Condition } from '@/lib/kube/conditions';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import type { Subject } from '@/lib/plan/subject';
import { NORMAL_WAIT_MS, type DraftDiagnosis } from './diagnosis';
import { quoteConditions } from './evidence';
import type { UnsettledMachine } from './input';

interface ReportedCondition {
  object: ObjectRef;
  condition: Condition;
}

/** Only the MachineSet names the check; its MachineDeployment just says that it is scaling up. */
function scalingCondition(set: KubeObject): ReportedCondition[] {
  const conditions = conditionsOf(set);
  const condition = findCondition(conditions, 'ScalingUp') ?? findCondition(conditions, 'MachinesCreated');
  return condition ? [{ object: refOf(set), condition }] : [];
}

function repairCondition({ ref, conditions }: UnsettledMachine): ReportedCondition[] {
  const condition = findCondition(conditions, 'OwnerRemediated');
  return condition ? [{ object: ref, condition }] : [];
}

export function workerPreflight(
  subjects: Subject[],
  sets: KubeObject[],
  unsettledMachines: UnsettledMachine[],
): DraftDiagnosis | undefined {
  const fails = ({ condition }: ReportedCondition): boolean =>
    preflightChecksIn(condition.message).length > 0;
  const adding = sets.flatMap(scalingCondition).find(fails);
  const report = adding ?? unsettledMachines.flatMap(repairCondition).find(fails);
  if (!report) return undefined;
  return {
    kind: 'preflight/workers',
    subjects,
    params: { checks: preflightChecksIn(report.condition.message), prevents: adding ? 'adding' : 'repair' },
    since: report.condition.since,
    severity: 'warning',
    blocks: !!adding,
    evidence: quoteConditions(report.object, [report.condition]),
  };
}

/** Reasons that have a diagnosis of their own. */
const TOLD_ELSEWHERE = /not exist|deletion/;

export function controlPlanePreflight(subjects: Subject[], object: KubeObject): DraftDiagnosis | undefined {
  const condition = conditionsOf(object).find(
    ({ type, status }) => ['ScalingUp', 'ScalingDown'].includes(type) && status === 'True',
  );
  const reasons = bulletsOf(condition?.message).filter((reason) => !TOLD_ELSEWHERE.test(reason));
  if (reasons.length === 0) return undefined;
  const health = ['EtcdClusterHealthy', 'ControlPlaneComponentsHealthy']
    .map((type) => findCondition(conditionsOf(object), type))
    .filter((found) => found?.status !== 'True');
  return {
    kind: 'preflight/control-plane',
    subjects,
    params: { reasons },
    since: condition?.since,
    // Each new member is unhealthy for a while.
    reportAfterMs: NORMAL_WAIT_MS.machine,
    severity: 'warning',
    blocks: true,
    evidence: quoteConditions(refOf(object), [condition, ...health]),
  };
}

/** The checks that pass once the group has the control plane's version. */
const VERSION_SKEW_CHECKS = ['KubernetesVersionSkew', 'KubeadmVersionSkew'];

export function isVersionSkew(check: string): boolean {
  return VERSION_SKEW_CHECKS.includes(check);
}
