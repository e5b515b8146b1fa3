import { findCondition, type Condition } from '@/lib/kube/conditions';
import { NODE, type Node } from '@/lib/kube/node';
import { isOutOfService } from '@/lib/kube/out-of-service';
import { subjectFor } from '@/lib/plan/subject';
import { NORMAL_WAIT_MS, type DraftDiagnosis } from './diagnosis';
import { quoteConditions } from './evidence';
import { markOutOfService } from './remedies';

/** `ready` is the node's own condition, or its Machine's copy while the node cannot be read. */
export function nodeDown(
  name: string,
  ready: Condition,
  node: Node | undefined,
): DraftDiagnosis & { kind: 'node-down' } {
  const message = ready.message?.replace(/^\* Node\.Ready: /, '') ?? ready.reason;
  return {
    kind: 'node-down',
    subjects: [subjectFor(NODE.kind, { name })],
    params: { name, message, outOfService: !!node && isOutOfService(node) },
    since: ready.since,
    // Every new node is False until its network is up. Unknown has had its grace period already.
    reportAfterMs: ready.status === 'False' ? NORMAL_WAIT_MS.kubelet : undefined,
    severity: 'warning',
    blocks: false,
    evidence: node ? quoteConditions({ ...NODE, name }, [ready], 'workload') : [],
    remedies: markOutOfService(node),
  };
}

export function readyConditionOf(node: Node): Condition {
  return findCondition(node.conditions, 'Ready') ?? { type: 'Ready', status: 'Unknown' };
}
