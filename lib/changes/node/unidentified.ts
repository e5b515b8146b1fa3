import { MACHINE_POOL } from '@/lib/capi/api';
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Plan } from '@/lib/changes/plan';
import { count } from '@/lib/text';
import { accountant } from '@/lib/views/node-identity';
import { nodeSetOf } from '@/lib/views/node-roster';
import { podNames, type Residents } from './drain';
import { deleting, planFor, withNodes, type Target } from './target';

function describeResidents(name: string, residents: Residents): string {
  if ('unknown' in residents) return 'its pods are not known: access is missing';
  const pods = residents.pods.filter(({ node }) => node === name);
  return pods.length > 0 ? `runs ${count(pods.length, 'pod')}: ${podNames(pods)}` : 'runs no pods';
}

export function planDeleteUnidentified(
  targets: Target[],
  snapshot: ClusterSnapshot,
  residents: Residents,
): Plan {
  const plan = planFor(targets, 'Delete', 'Deleted');
  const refuse = (message: string): unknown => plan.blockers.push({ kind: 'not-unidentified', message });
  const found = withNodes(plan, targets);
  const accountFor = accountant(
    groupsIn(snapshot.ref, snapshot.objects),
    snapshot.machines,
    nodeSetOf(found.map(({ node }) => node)),
  );
  const poolsUnknown = snapshot.unreadable[MACHINE_POOL.kind];
  if (poolsUnknown)
    refuse(`A MachinePool may account for any node, and they cannot be listed. ${poolsUnknown}`);
  for (const { name, node } of found) {
    const account = accountFor(node);
    if (account) refuse(`${name} is not unidentified: ${account}.`);
    // The control plane's controller removes an etcd member whose Node is gone.
    else if (node.ready && `${ROLE_PREFIX}control-plane` in node.labels)
      refuse(
        `${name} is a live control plane node, and etcd may need it for its quorum. Shut it down first.`,
      );
    plan.fields.push({ label: name, before: describeResidents(name, residents), after: 'deleted' });
  }
  if (plan.blockers.length > 0 || found.length === 0) return plan;

  plan.writes = found.map(({ node }) => deleting('workload', node.object));
  plan.disrupts = found.map(({ name }) => ({ node: name, how: 'remove' }));
  plan.warnings.push({
    kind: 'registers-again',
    message:
      'Only the Node object is deleted, and its pods with it. The machine is not stopped, and a live kubelet will register again.',
  });
  return plan;
}
