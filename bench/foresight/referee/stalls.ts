/** Finds what holds a drain that has stood still, and lifts it as an operator would, so that the end is reached. */
import type { Machine } from '@/sandbox/api/types';
import { ApiError, tolerate } from '@/sandbox/kube/client';
import { conditionOf } from '@/sandbox/kube/conditions';
import type { Pod } from '@/sandbox/kube/core';
import { keyOf, type KubeObject } from '@/sandbox/kube/object';
import { matches, type Selector } from '@/sandbox/kube/selector';
import { claimNamesOf } from '@/sandbox/storage/volumes';
import { CORE } from '@/bench/foresight/world';
import { isDaemon, workloadOf } from './outcome';
import type { CaseWatcher } from './watcher';

export interface Hold {
  /** A budget or a workload. */
  subject: string;
  lift(): Promise<unknown>;
}

function isRefused({ world }: CaseWatcher, { metadata: { name, namespace } }: Pod): Promise<boolean> {
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
  return world.workload
    .raw('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction?dryRun=All`, eviction)
    .then(
      () => false,
      (error: unknown) => error instanceof ApiError && error.code !== 404,
    );
}

async function budgetHolds(watcher: CaseWatcher, pod: Pod): Promise<Hold[]> {
  if (!(await isRefused(watcher, pod))) return [];
  const { namespace, labels } = pod.metadata;
  return watcher
    .list<KubeObject & { spec: { selector: Selector } }>('PodDisruptionBudget')
    .filter(({ metadata, spec }) => metadata.namespace === namespace && matches(spec.selector, labels))
    .map((budget) => ({
      subject: keyOf(budget),
      lift: () =>
        watcher.world.workload.delete(budget.apiVersion, budget.kind, budget.metadata.name, namespace),
    }));
}

const podsOn = (watcher: CaseWatcher, node: string | undefined): Pod[] =>
  watcher.list<Pod>('Pod').filter((pod) => node && pod.spec.nodeName === node && !isDaemon(pod));

/** What Cluster API itself says that it waits for. It names three pods for each cause, so a lift may show more. */
export async function holdsOfMachine(watcher: CaseWatcher, machine: Machine): Promise<Hold[]> {
  const { workload, management } = watcher.world;
  const { reason, message = '' } = conditionOf(machine, 'Deleting') ?? {};
  const pods = podsOn(watcher, machine.status?.nodeRef?.name);
  const annotate = (key: string): Promise<unknown> =>
    management.patch(CORE, 'Machine', machine.metadata.name, {
      metadata: { annotations: { [`machine.cluster.x-k8s.io/${key}`]: '' } },
    });
  if (reason === 'WaitingForVolumeDetach') {
    const named = message.split(/[\s,]+/);
    return watcher
      .list<Pod>('Pod')
      .filter((pod) =>
        claimNamesOf(pod).some((claim) => named.includes(`${pod.metadata.namespace}/${claim}`)),
      )
      .map((pod) => ({
        subject: workloadOf(pod),
        lift: () => annotate('exclude-wait-for-node-volume-detach'),
      }));
  }
  const holds = pods.map(async (pod): Promise<Hold[]> => {
    const { name, namespace, uid = '' } = pod.metadata;
    const line = message
      .split('\n')
      .find((each) => each.startsWith('* Pod') && each.split(/[ ,:]+/).includes(keyOf(pod)));
    const lifting = (lift: () => Promise<unknown>): Hold[] => [
      {
        subject: workloadOf(pod),
        lift: () => ((watcher.disruptions[uid] = 'Lifted'), lift().catch(tolerate(404))),
      },
    ];
    if (line?.endsWith('waiting for completion'))
      return lifting(() => workload.delete('v1', 'Pod', name, namespace));
    const budgets = line?.includes('evict') ? await budgetHolds(watcher, pod) : [];
    if (budgets.length > 0 || !watcher.keepsReturning(pod)) return budgets;
    const skip = { metadata: { labels: { 'cluster.x-k8s.io/drain': 'skip' } } };
    return lifting(() => workload.patch('v1', 'Pod', name, skip, { namespace }));
  });
  const found = (await Promise.all(holds)).flat();
  if (!machine.spec.deletion?.nodeDrainTimeoutSeconds) return found;
  // Nobody has to lift such a hold. To skip the rest of the drain is the same as to wait until its time is up.
  function expire(): Promise<unknown> {
    for (const { metadata } of pods) watcher.disruptions[metadata.uid ?? ''] = 'Lifted';
    return annotate('exclude-node-draining');
  }
  return found.map(({ subject }) => ({ subject, lift: expire }));
}

/** The console's own drain tries every pod at once. `cancel` ends one that would never end. */
export async function holdsOfNode(
  watcher: CaseWatcher,
  node: string,
  cancel: () => Promise<unknown>,
): Promise<Hold[]> {
  const pods = podsOn(watcher, node);
  const returning = pods.filter((pod) => watcher.keepsReturning(pod));
  const budgets = await Promise.all(
    pods.filter((pod) => !returning.includes(pod)).map((pod) => budgetHolds(watcher, pod)),
  );
  return budgets.flat().length > 0
    ? budgets.flat()
    : returning.map((pod) => ({ subject: workloadOf(pod), lift: cancel }));
}
