/** Which pods an affinity term selects. */
import { labelOf } from '@/lib/kube/object';
import type { PodAffinityTerm } from '@/lib/kube/pod-rules';
import { selects } from '@/lib/kube/selector';
import type { ClusterState } from './cluster-state';
import type { SchedulingPod } from './pod';
import type { HeldTerm } from './pod-index';
import type { Counts } from './topology-counts';

/** Every namespace has this label, so a selector on it needs no right to read namespaces. */
const NAME_LABEL = 'kubernetes.io/metadata.name';

type OwnedTerm = Pick<HeldTerm, 'namespace' | 'term'>;

export function canJudge({ namespaceSelector = [] }: PodAffinityTerm, state: ClusterState): boolean {
  return !!state.namespaceLabels || namespaceSelector.every(({ key }) => key === NAME_LABEL);
}

/** `undefined` when a selector decides. */
function namespacesOf({ namespace, term }: OwnedTerm): string[] | undefined {
  return term.namespaceSelector ? undefined : (term.namespaces ?? [namespace]);
}

export function matches(
  owned: OwnedTerm,
  { namespace, labels }: SchedulingPod,
  state: ClusterState,
): boolean {
  const { selector, namespaces, namespaceSelector } = owned.term;
  const covered =
    (namespacesOf(owned) ?? namespaces)?.includes(namespace) ||
    (canJudge(owned.term, state) &&
      selects(namespaceSelector, state.namespaceLabels?.get(namespace) ?? { [NAME_LABEL]: namespace }));
  return covered && selects(selector, labels);
}

/** The pods that match all of `required`, by the domains of one of them. */
export function countMatches(owned: OwnedTerm, required: OwnedTerm[], state: ClusterState): Counts {
  const { selector, topologyKey } = owned.term;
  if (!selector) return new Map();
  return state.counts.podsBy({
    id: JSON.stringify(['affinity', topologyKey, required]),
    selector,
    namespaces: namespacesOf(owned),
    domainOf: ({ labels }, pod) =>
      required.every((each) => matches(each, pod, state)) ? labelOf(labels, topologyKey) : undefined,
  });
}
