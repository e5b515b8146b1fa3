import { ascending } from 'd3-array';
import { sumBy } from 'es-toolkit';
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData } from '@/lib/kube/data-state';
import { healthOf, type Pod } from '@/lib/kube/pod';
import { freshnessOf, needleOf, toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import { toPodRow, type PodChoice, type PodRow, type PodSummary } from '@/lib/features/pods/pod-row';
import type { podQuerySchema, podChoiceQuerySchema } from '@/lib/features/pods/queries';
import type { Session } from '@/server/fleet/session';
import { findPods } from './filter';
import { blocksUpTo, blocksWith, matchingIn } from './search';
import { readParents } from '@/server/readers/pod-parents';
import { PODS } from '@/server/readers/pod-watch';

/** Kubernetes keeps names in lower case. */
function hasText(pod: Pod, needle: string, parentOf: (pod: Pod) => Pod['owner']): boolean {
  return (
    pod.name.includes(needle) ||
    pod.status.toLowerCase().includes(needle) ||
    (needle.includes('/')
      ? `${pod.namespace}/${pod.name}`.includes(needle)
      : pod.namespace.includes(needle) ||
        !!pod.node?.includes(needle) ||
        !!parentOf(pod)?.name.includes(needle))
  );
}

function shapeWith(parentOf: (pod: Pod) => Pod['owner']): ListShape<Pod> {
  return {
    search: (pod, needle) => hasText(pod, needle, parentOf),
    sorts: {
      name: ({ name }) => name,
      namespace: ({ namespace }) => namespace,
      containers: ({ readyContainers, containers }) => readyContainers / containers,
      restarts: ({ restarts }) => restarts,
      status: ({ status }) => status,
      parent: (pod) => parentOf(pod)?.name,
      qos: ({ qos }) => qos,
      node: ({ node }) => node,
      createdAt: ({ createdAt }) => Date.parse(createdAt ?? ''),
    },
  };
}

/** kubectl's order. */
function byNamespaceAndName(a: Pod, b: Pod): number {
  return ascending(a.namespace, b.namespace) || ascending(a.name, b.name);
}

/** A nightly job's hundred Completed pods must not push the one that failed off the page. */
function troubleFirst(a: Pod, b: Pod): number {
  return Number(healthOf(b) === 'trouble') - Number(healthOf(a) === 'trouble') || byNamespaceAndName(a, b);
}

/** Far quicker than `flat`. */
const joined = (blocks: Pod[][]): Pod[] => ([] as Pod[]).concat(...blocks);

export async function listPods(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof podQuerySchema>,
): Promise<Listing<PodRow>> {
  const { blocks, isUnfiltered, state } = await findPods(session, cluster, query);
  const { parentOf, namedApart } = await readParents(session.fleet.workload(cluster).store, session.caller);
  const shape = shapeWith(parentOf);

  function search(all: Pod[][], needle: string): Pod[][] {
    const isInOwnNames = !namedApart().some((name) => name.includes(needle));
    return (isInOwnNames ? blocksWith(needle, all) : all).map((block) =>
      matchingIn(block, needle, (pod) => hasText(pod, needle, parentOf)),
    );
  }

  function pageOfAll(all: Pod[][]): Listing<Pod> {
    const needle = needleOf(query);
    const found = needle ? search(all, needle) : all;
    const needed = query.sort ? found : blocksUpTo(query.offset + query.limit, found);
    return {
      ...toListing(joined(needed), state, { ...query, q: undefined }, shape),
      total: sumBy(found, ({ length }) => length),
    };
  }

  const { items, ...listing } =
    blocks && isUnfiltered
      ? pageOfAll(blocks)
      : toListing(blocks && joined(blocks), state, query, {
          ...shape,
          order: query.health ? troubleFirst : byNamespaceAndName,
        });
  return { items: items.map((pod) => toPodRow(pod, parentOf(pod))), ...listing };
}

/** The tab's counter is on every page of Node Management, so it never waits for the pods. */
export async function summarisePods({ fleet, caller }: Session, cluster: ClusterRef): Promise<PodSummary> {
  const pods = await fleet.workload(cluster).store.read(caller, PODS, { patienceMs: 0 });
  const counts = hasData(pods.state) && {
    all: pods.size(),
    trouble: pods.by('health', 'trouble').length,
    completed: pods.by('health', 'completed').length,
  };
  return { counts: counts || null, ...freshnessOf(pods.state) };
}

const CHOICE_SHAPE: ListShape<PodChoice> = {
  search: ({ name }) => [name],
  sorts: { name: ({ name }) => name, pods: ({ pods }) => pods },
};

/** The values that one filter can take, among the pods that pass the other filters. */
export async function listPodChoices(
  session: Session,
  cluster: ClusterRef,
  { field, ...query }: z.infer<typeof podChoiceQuerySchema>,
): Promise<Listing<PodChoice>> {
  const { blocks, state } = await findPods(session, cluster, { ...query, [field]: undefined });
  const counts = new Map<string, number>();
  for (const { [field]: name } of joined(blocks ?? []))
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  const choices = blocks && [...counts].map(([name, amount]) => ({ name, pods: amount }));
  return toListing(choices, state, { sort: 'name', ...query }, CHOICE_SHAPE);
}
