/** Kubernetes' procedure for a node that was shut down without a drain. */
import { listAt, withValue } from '@/lib/base/path';
import { NODE, toNode } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { isOutOfService, OUT_OF_SERVICE } from '@/lib/kube/out-of-service';
import { consent } from '@/lib/plan/consent';
import { blocker, note, warning } from '@/lib/plan/finding';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { subjectFor } from '@/lib/plan/subject';
import { addedTaintRow } from './describe';

const TAINTS = ['spec', 'taints'];

export function planMarkOutOfService(name: string, object: KubeObject | undefined): Proposal {
  const subjects = [subjectFor(NODE.kind, { name })];
  const asked = action('mark-out-of-service', subjects, {});
  if (!object) return propose(asked, [blocker('gone/remedy-node', subjects, {})]);
  const node = toNode(object);
  if (node.ready) return propose(asked, [blocker('node-ready', subjects, {})]);
  if (isOutOfService(node)) return propose(asked);

  const proposal = propose(asked, [
    warning('out-of-service', subjects, {}),
    note('taint-stays', subjects, {}),
  ]);
  const { plan, summary } = proposal;
  const after = withValue(object, TAINTS, [...listAt(object, TAINTS), OUT_OF_SERVICE]);
  summary.fields.push(addedTaintRow(OUT_OF_SERVICE));
  plan.writes.push({ on: 'workload', before: object, after, origins: [], commits: true });
  plan.consents.push(consent('node-powered-off', subjects, {}));
  if (node.conditions.some(({ type, status }) => type === 'Ready' && status === 'False'))
    plan.findings.push(warning('kubelet-reported', subjects, {}));
  return proposal;
}
