/** The log lines of an operation. Each step's change has its own, as any change has. */
import type { Operation, Step } from '@/lib/features/operations/operation';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { log } from '@/server/log';
import { metrics } from '@/server/metrics';

export function auditDecision(
  event: 'started' | 'continued' | 'step skipped' | 'cancelled',
  { id, goal, reason, approvedUntil, steps }: Operation,
  user: string,
  more: { step?: number; reason?: string } = {},
): void {
  log.info(
    { operation: id, type: goal.type, user, steps: steps.length, approvedUntil, reason, ...more },
    `operation ${event}`,
  );
}

/** It has no details of a halt, which may quote a secret. */
export function auditStep({ id, actor }: Operation, index: number, before: Step, after: Step): void {
  const { cluster, group, changeId, phase, halt } = after;
  const isNewHalt = !!halt && !before.halt;
  if (phase === before.phase && !isNewHalt) return;
  if (isNewHalt || phase === 'done' || phase === 'skipped')
    metrics.steps.inc({ outcome: isNewHalt ? 'halted' : phase });
  log.info(
    {
      operation: id,
      user: actor.username,
      step: index,
      cluster: clusterKey(cluster),
      group: group?.name,
      id: changeId,
      phase,
      halt: halt?.kind,
    },
    isNewHalt ? 'operation halted' : 'operation step',
  );
}
