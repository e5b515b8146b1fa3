import { MACHINE_POOL } from '@/lib/capi/api';
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { nodeSetOf } from '@/lib/capi/node-roster';
import { blocker, warning } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { qualifiedName } from '@/lib/plan/subject';
import { deletedNodeRow } from '@/lib/features/nodes/describe';
import { accountant } from '@/lib/features/nodes/identity';
import { existingNodes, nodeSubjects, proposeFor, type PodsOnNodes, type SelectedNode } from './selection';
import { deleteWrite } from './writes';

export function planDeleteUnidentified(
  selection: SelectedNode[],
  snapshot: ClusterSnapshot,
  podsOnNodes: PodsOnNodes,
): Proposal {
  const proposal = proposeFor('delete-unidentified-nodes', selection);
  const { plan, summary, impact } = proposal;
  const nodes = existingNodes(plan, selection).map(({ node }) => node);
  const ownerOf = accountant(groupsIn(snapshot.ref, snapshot.objects), snapshot.machines, nodeSetOf(nodes));
  const pods = 'pods' in podsOnNodes ? podsOnNodes.pods : undefined;
  const message = snapshot.unreadable[MACHINE_POOL.kind];
  if (message)
    plan.findings.push(blocker('not-unidentified/pools-unknown', nodeSubjects(...nodes), { message }));
  for (const node of nodes) {
    const owner = ownerOf(node);
    if (owner) plan.findings.push(blocker('not-unidentified/has-owner', nodeSubjects(node), { owner }));
    // The control plane's controller removes an etcd member whose Node is gone.
    else if (node.ready && `${ROLE_PREFIX}control-plane` in node.labels)
      plan.findings.push(blocker('not-unidentified/control-plane', nodeSubjects(node), {}));
    summary.fields.push(
      deletedNodeRow(node.name, pods?.filter((pod) => pod.node === node.name).map(qualifiedName)),
    );
  }
  if (isBlocked(plan) || nodes.length === 0) return proposal;

  plan.writes = nodes.map(({ object }) => deleteWrite('workload', object));
  plan.findings.push(warning('registers-again', nodeSubjects(...nodes), {}));
  impact.disruptions = nodes.map(({ name }) => ({ node: name, how: 'remove' }));
  return proposal;
}
