import { isOutOfService } from '@/lib/changes/remedy/out-of-service';
import { findCondition, type Condition } from '@/lib/kube/conditions';
import { NODE, type Node } from '@/lib/kube/node';
import { gist, PATIENCE, quote, type Observation } from './diagnosis';
import { markOutOfService } from './remedies';

/** `ready` is the node's own condition, or its Machine's copy while the node cannot be read. */
export function nodeDown(name: string, ready: Condition, node: Node | undefined): Observation {
  const words = ready.message?.replace(/^\* Node\.Ready: /, '') ?? ready.reason;
  return {
    cause: 'node-down',
    summary: `Node ${name} is not Ready${words ? `: ${gist(words)}` : ''}`,
    since: ready.since,
    // Every new node is False until its network is up. Unknown has had its grace period already.
    patienceMs: ready.status === 'False' ? PATIENCE.kubelet : undefined,
    severity: 'warning',
    blocks: false,
    evidence: node ? quote({ ...NODE, name }, [ready], 'workload') : [],
    nextStep:
      node && isOutOfService(node)
        ? 'It is marked out of service. Replace the machine, or remove that taint once it runs again.'
        : 'Check on the platform whether the machine runs. If it does, check its kubelet and its network.',
    remedies: markOutOfService(node),
  };
}

export function readyConditionOf(node: Node): Condition {
  return findCondition(node.conditions, 'Ready') ?? { type: 'Ready', status: 'Unknown' };
}
