// Chooses the nodes of a pool that are to update next, and reports on the pool.
import { countOf } from '@/sandbox/api/values';
import { type Condition, isTrue, mergeConditions } from '@/sandbox/kube/conditions';
import type { Node } from '@/sandbox/kube/core';
import { annotationOf, byName } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { key, type Pool, selects } from '@/sandbox/openshift/api';
import { note } from '@/sandbox/openshift/daemon';
import { render } from '@/sandbox/openshift/render';

const noted = (node: Node, name: string): string | undefined => annotationOf(node, key(name));

function membersOf(store: Store, pool: Pool): Node[] {
  const rank = ({ metadata: { name } }: Pool): number => (name === 'master' ? 0 : name === 'worker' ? 2 : 1);
  const pools = store.list<Pool>('MachineConfigPool').sort((a, b) => rank(a) - rank(b));
  const poolOf = (node: Node): string | undefined =>
    pools.find(({ spec }) => selects(spec.nodeSelector, node))?.metadata.name;
  return store
    .list<Node>('Node')
    .filter((node) => poolOf(node) === pool.metadata.name)
    .sort(byName);
}

function isAvailable(node: Node): boolean {
  const settled =
    noted(node, 'state') === 'Done' && noted(node, 'currentConfig') === noted(node, 'desiredConfig');
  return settled && isTrue(node, 'Ready') && !node.spec.unschedulable;
}

async function report(store: Store, pool: Pool, nodes: Node[]): Promise<void> {
  const { configuration, paused } = pool.spec;
  const updated = nodes.filter(
    (node) => noted(node, 'currentConfig') === configuration?.name && noted(node, 'state') === 'Done',
  );
  const degraded = nodes.filter((node) => noted(node, 'state') === 'Degraded');
  const ready = updated.filter(isAvailable);
  const done = ready.length === nodes.length;
  const state = (type: string, holds: boolean, message = ''): Condition => ({
    type,
    status: holds ? 'True' : 'False',
    message,
  });
  const reasons = degraded.map((node) => `Node ${node.metadata.name} is reporting: ${noted(node, 'reason')}`);
  await store.updateStatus(pool, {
    ...(done && { configuration }),
    observedGeneration: pool.metadata.generation,
    machineCount: nodes.length,
    readyMachineCount: ready.length,
    updatedMachineCount: updated.length,
    unavailableMachineCount: nodes.filter((node) => !isAvailable(node)).length,
    degradedMachineCount: degraded.length,
    conditions: mergeConditions(pool.status?.conditions, [
      state('Updated', done),
      state('Updating', !done && !paused),
      state('NodeDegraded', degraded.length > 0, reasons.join(', ')),
      state('Degraded', degraded.length > 0),
    ]),
  });
}

export async function reconcilePool(store: Store, seen: Pool): Promise<void> {
  const pool = await render(store, seen);
  const { configuration: { name: target = '' } = {}, maxUnavailable = 1, paused } = pool.spec;
  const nodes = membersOf(store, pool);
  const share = countOf(maxUnavailable, nodes.length, Math.floor);
  const room = paused ? 0 : Math.max(share, 1) - nodes.filter((node) => !isAvailable(node)).length;
  // A new node gets its pool's configuration when it boots.
  const fresh = nodes.filter((node) => !noted(node, 'desiredConfig'));
  const next = nodes
    .filter((node) => isAvailable(node) && noted(node, 'desiredConfig') !== target)
    .slice(0, Math.max(room, 0));
  for (const node of [...fresh, ...next]) await note(store, node, { desiredConfig: target });
  await report(store, pool, membersOf(store, pool));
}
