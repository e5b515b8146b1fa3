import type { HealthCheckSettings, Machine, UnhealthyCondition } from '@/sandbox/api/types';
import { formatDuration } from '@/sandbox/api/values';
import { nodeOf } from '@/sandbox/capi/node-sync';
import type { Scope } from '@/sandbox/capi/reconciler';
import { type Condition, condition, conditionOf, type HasConditions } from '@/sandbox/kube/conditions';
import { hasPassed } from '@/sandbox/kube/controller';
import { createdAt, hasAnnotation } from '@/sandbox/kube/object';

const REMEDIATE = 'cluster.x-k8s.io/remediate-machine';
const TYPE = 'HealthCheckSucceeded';

const failed = (reason: string, message: string): Condition =>
  condition(TYPE, false, reason, `Health check failed: ${message}`);

/** The machine's HealthCheckSucceeded, or undefined while a timeout is still running. */
export function healthOf(
  machine: Machine,
  { checks }: HealthCheckSettings,
  scope: Scope,
): Condition | undefined {
  if (hasAnnotation(machine, REMEDIATE)) {
    return failed('HasRemediateAnnotation', `marked for remediation via ${REMEDIATE} annotation`);
  }
  const joined = machine.status?.nodeRef?.name;
  const node = nodeOf(scope.workload, machine);
  if (joined && !node) return failed('NodeDeleted', `Node ${joined} has been deleted`);

  const running = [
    ...matching('Node', node, checks?.unhealthyNodeConditions),
    ...matching('Machine', machine, checks?.unhealthyMachineConditions),
  ];
  const startup = checks?.nodeStartupTimeoutSeconds ?? 600;
  if (!joined && startup > 0) {
    const verdict = failed(
      'NodeStartupTimeout',
      `Node failed to report startup in ${formatDuration(startup)}`,
    );
    running.push({ deadline: createdAt(machine) + startup * 1000, verdict });
  }
  if (running.length > 0) return running.find(({ deadline }) => hasPassed(deadline, scope.wakeAt))?.verdict;
  return joined ? condition(TYPE, true, TYPE) : undefined;
}

function matching(
  subject: string,
  object: HasConditions | undefined,
  rules: UnhealthyCondition[] = [],
): { deadline: number; verdict: Condition }[] {
  return rules.flatMap(({ type, status, timeoutSeconds }) => {
    const found = conditionOf(object, type);
    if (found?.status !== status) return [];
    const lasted = `with reason ${found.reason} for more than ${formatDuration(timeoutSeconds)}`;
    return {
      deadline: (Date.parse(found.lastTransitionTime ?? '') || 0) + timeoutSeconds * 1000,
      verdict: failed(
        `Unhealthy${subject}`,
        `Condition ${type} on ${subject} is reporting status ${status} ${lasted}`,
      ),
    };
  });
}
