// Takes one node to its desired configuration: drain, reboot, return.
import { parse } from 'yaml';
import { drain } from '@/sandbox/capi/drain';
import { condition, conditionOf, isTrue, mergeConditions } from '@/sandbox/kube/conditions';
import { hasPassed, type WakeAt } from '@/sandbox/kube/controller';
import type { Node } from '@/sandbox/kube/core';
import type { JsonObject } from '@/sandbox/kube/json';
import { annotationOf, type Labels } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { NODE_READY } from '@/sandbox/kubelet/register';
import { resourcesUnder } from '@/sandbox/kubelet/resources';
import {
  key,
  KUBELET_FILE,
  type MachineConfig,
  RESERVE_FILE,
  reservedIn,
  textOf,
} from '@/sandbox/openshift/api';

const DRAIN_RETRY_MS = 500;
const REBOOT_MS = 1500;

export function note(store: Store, node: Node, notes: Labels): Promise<Node> {
  const annotations = Object.fromEntries(Object.entries(notes).map(([name, value]) => [key(name), value]));
  return store.update(
    node,
    ({ metadata }) => (metadata.annotations = { ...metadata.annotations, ...annotations }),
  );
}

async function boot(store: Store, node: Node, name: string): Promise<void> {
  const config = store.get<MachineConfig>('MachineConfig', undefined, name);
  const [kubelet, reserve] = [KUBELET_FILE, RESERVE_FILE].map((wanted) =>
    config?.spec.config?.storage?.files?.find(({ path }) => path === wanted),
  );
  const settings = {
    ...(kubelet && (parse(textOf(kubelet)) as JsonObject)),
    ...(reserve && { systemReserved: reservedIn(reserve) }),
  };
  const booted = await store.updateStatus(node, {
    ...resourcesUnder(node.status?.capacity as Labels, settings),
    conditions: mergeConditions(node.status?.conditions, [NODE_READY]),
  });
  const open = await store.update(booted, ({ spec }) => delete spec.unschedulable);
  await note(store, open, { currentConfig: name, state: 'Done', lastAppliedDrain: `uncordon-${name}` });
}

export async function reconcileNode(store: Store, node: Node, wakeAt: WakeAt): Promise<unknown> {
  const [current, desired, state, drained] = [
    'currentConfig',
    'desiredConfig',
    'state',
    'lastAppliedDrain',
  ].map((name) => annotationOf(node, key(name)));
  if (!desired || state === 'Degraded' || current === desired) return;
  if (!current) return boot(store, node, desired);
  if (state !== 'Working') return note(store, node, { state: 'Working' });
  if (drained !== `drain-${desired}`)
    return (await drain(store, node))
      ? wakeAt(Date.now() + DRAIN_RETRY_MS)
      : note(store, node, { lastAppliedDrain: `drain-${desired}` });
  if (isTrue(node, 'Ready')) {
    const down = condition('Ready', false, 'KubeletNotReady', 'node is shutting down');
    return store.updateStatus(node, { conditions: mergeConditions(node.status?.conditions, [down]) });
  }
  const downSince = Date.parse(conditionOf(node, 'Ready')?.lastTransitionTime ?? '');
  return hasPassed(downSince + REBOOT_MS, wakeAt) && boot(store, node, desired);
}
