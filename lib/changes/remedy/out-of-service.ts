/** Kubernetes' procedure for a node that was shut down without a drain. */
import { emptyPlan, refusedPlan, type Plan } from '@/lib/changes/plan';
import { toNode, type Node } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { listAt, withValue } from '@/lib/kube/path';
import { formatTaint, taintId, type Taint } from '@/lib/kube/taints';
import { COSTS } from './costs';

const OUT_OF_SERVICE: Taint = {
  key: 'node.kubernetes.io/out-of-service',
  value: 'nodeshutdown',
  effect: 'NoExecute',
};
const TAINTS = ['spec', 'taints'];

export function isOutOfService({ taints }: Node): boolean {
  return taints.some((taint) => taintId(taint) === taintId(OUT_OF_SERVICE));
}

export function planMarkOutOfService(name: string, object: KubeObject | undefined): Plan {
  const plan = emptyPlan(`Mark ${name} out of service`, `Marked ${name} out of service`);
  const refuse = (kind: string, message: string): Plan => refusedPlan(plan.title, { kind, message });
  if (!object) return refuse('gone', `The node ${name} does not exist, or no longer does.`);
  const node = toNode(object);
  if (node.ready)
    return refuse('node-ready', `${name} is Ready, so its machine is running. Drain it instead.`);
  if (isOutOfService(node)) return plan;

  const after = withValue(object, TAINTS, [...listAt(object, TAINTS), OUT_OF_SERVICE]);
  plan.fields.push({ label: 'Taint', before: 'none', after: formatTaint(OUT_OF_SERVICE) });
  plan.writes.push({ on: 'workload', before: object, after, origins: [], commits: true });
  plan.warnings.push({ kind: 'out-of-service', message: COSTS.markOutOfService });
  if (node.conditions.some(({ type, status }) => type === 'Ready' && status === 'False'))
    plan.warnings.push({
      kind: 'kubelet-reported',
      message:
        'Its kubelet itself reported it as not Ready, so the machine was running then and may still be.',
    });
  plan.notes.push({ kind: 'taint-stays', message: 'Remove the taint if the machine comes back into use.' });
  return { ...plan, tick: `I have confirmed that ${name} is powered off` };
}
