/** The machines of a group that its health checks have replaced as soon as they may. */
import { valueAt } from '@/lib/base/path';
import { ANNOTATION, isTopologyOwned } from '@/lib/capi/api';
import { machinesOf } from '@/lib/capi/group';
import { healthChecksOf, parseUnhealthyRange, sharedWith, unhealthyLimit } from '@/lib/capi/health-check';
import { hasMark, type Machine } from '@/lib/capi/machine';
import { replacementPauseOf } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import { DEFAULT_STARTUP_TIMEOUT } from '@/lib/capi/settings/defaults';
import { TOPOLOGY_CHECK } from '@/lib/capi/settings/health-checks';
import type { HealthCheck } from '@/lib/capi/settings/values';
import { findCondition, type Condition } from '@/lib/kube/conditions';
import { isZero } from '@/lib/kube/int-or-percent';
import { SKIP_REMEDIATION } from '@/lib/kube/maintenance';
import type { KubeObject } from '@/lib/kube/object';
import { reachableCount, type Course } from './course';
import type { Situation } from './situation';

function nodeConditionsOf({ nodeName = '', unsettled }: Machine, { nodes }: Situation): Condition[] {
  const mirrored = findCondition(unsettled?.conditions ?? [], 'NodeReady');
  return nodes?.named(nodeName)?.conditions ?? (mirrored ? [{ ...mirrored, type: 'Ready' }] : []);
}

function failsCheck(machine: Machine, check: HealthCheck, situation: Situation): boolean {
  const { nodeName, failedHealthCheck, unsettled, createdAt } = machine;
  const conditions = unsettled?.conditions ?? [];
  const hasLasted = (since: string | undefined, seconds: number): boolean =>
    failedHealthCheck || situation.now - Date.parse(since ?? '') > seconds * 1000;
  const reason = failedHealthCheck && findCondition(conditions, 'HealthCheckSucceeded')?.reason;
  if (
    hasMark(machine, ANNOTATION.remediateMachine) ||
    reason === 'NodeDeleted' ||
    reason === 'UnhealthyMachine'
  )
    return true;
  if (!nodeName) {
    const timeout = check.startupTimeout ?? DEFAULT_STARTUP_TIMEOUT;
    const infrastructure = findCondition(conditions, 'InfrastructureReady');
    return (
      timeout > 0 && hasLasted(infrastructure?.status === 'True' ? infrastructure.since : createdAt, timeout)
    );
  }
  return check.conditions.some(({ type, status, timeout }) => {
    const found = findCondition(nodeConditionsOf(machine, situation), type);
    return found?.status === status && hasLasted(found.since, timeout);
  });
}

const isHidden = (machine: Machine): boolean =>
  hasMark(machine, SKIP_REMEDIATION) || hasMark(machine, ANNOTATION.paused);

/** A check with a remediation template hands its machines to another controller, which may well keep them. */
function hasOwnerRepair(object: KubeObject | undefined): boolean {
  const template =
    valueAt(object, ['spec', 'remediation', 'templateRef']) ??
    valueAt(object, ['spec', 'remediationTemplate']);
  return !template && object?.metadata.annotations?.[ANNOTATION.paused] === undefined;
}

function repairedBy(check: HealthCheck, course: Course, leaving: Machine[]): Machine[] {
  const { scope, situation, machines, waiting } = course;
  const object = healthChecksOf(scope).find((each) =>
    check.name === TOPOLOGY_CHECK ? isTopologyOwned(each) : each.metadata.name === check.name,
  );
  const fails = (machine: Machine): boolean => !isHidden(machine) && failsCheck(machine, check, situation);
  const failing = machines.filter((machine) => !leaving.includes(machine) && fails(machine));
  if (failing.length === 0 || !hasOwnerRepair(object)) return [];

  const shared = object ? sharedWith(object, scope) : [];
  const others = situation.groups
    .filter(({ name }) => shared.includes(name))
    .flatMap((group) => machinesOf(group, situation.machines))
    .filter((machine) => !isHidden(machine));
  const expected = reachableCount(course) - machines.filter(isHidden).length + others.length;
  const unhealthy = failing.length + waiting.length + others.filter(fails).length;
  const [least = 0] = parseUnhealthyRange(check.unhealthyRange) ?? [];
  return unhealthy >= least && unhealthy <= unhealthyLimit(check, expected) ? failing : [];
}

function ownerRepairs({ scope, machines, obstacle }: Course): boolean {
  if (replacementPauseOf(scope)) return false;
  if (scope.group.role === 'control-plane') return machines.length > 1;
  return obstacle?.kind !== 'preflight' && !isZero(SETTINGS.maxInFlight.read(scope) ?? '100%');
}

/** `leaving` are those that go in any case, after which they no longer count as unhealthy. */
export function repairedMachines(course: Course, leaving: Machine[] = []): Machine[] {
  const { scope, machines, outdated } = course;
  if (scope.group.role === 'pool' || !ownerRepairs(course)) return [];
  const failed = new Set(
    SETTINGS.healthChecks.read(scope).flatMap((check) => repairedBy(check, course, leaving)),
  );
  // An old MachineSet leaves its failed machines to the rollout.
  return machines.filter(
    (machine) => failed.has(machine) && !(machine.machineSet && outdated.includes(machine)),
  );
}
