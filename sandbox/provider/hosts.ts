// A Shturval machine makes no virtual machine: it claims an existing host.
import type { Infrastructure } from '@/sandbox/api/types';
import type { KubeObject } from '@/sandbox/kube/object';
import { matches, type Selector } from '@/sandbox/kube/selector';
import type { Store } from '@/sandbox/kube/store';

interface ShturvalHost extends KubeObject {
  status?: { linkedmachine?: { name: string } };
}

const hostsNear = (store: Store, machine: Infrastructure): ShturvalHost[] =>
  store.list('ShturvalHost', machine.metadata.namespace);

const hostOf = (store: Store, machine: Infrastructure): ShturvalHost | undefined =>
  hostsNear(store, machine).find((host) => host.status?.linkedmachine?.name === machine.metadata.name);

/** False when the machine needs a host and none that matches is free. */
export async function claimHost(store: Store, machine: Infrastructure): Promise<boolean> {
  if (machine.kind !== 'ShturvalMachine' || hostOf(store, machine)) return true;
  const selector = machine.spec?.hostSelector as Selector | undefined;
  const free = hostsNear(store, machine).find(
    (host) => !host.status?.linkedmachine && matches(selector, host.metadata.labels),
  );
  if (free) await store.updateStatus(free, { linkedmachine: { name: machine.metadata.name } });
  return free !== undefined;
}

export async function releaseHost(store: Store, machine: Infrastructure): Promise<void> {
  const claimed = hostOf(store, machine);
  if (claimed) await store.updateStatus(claimed, { linkedmachine: undefined });
}
