/** Gathers from the stores what a diagnosis needs. */
import { MACHINE_SET } from '@/lib/capi/api';
import { bootstrapRefOf, infrastructureRefOf } from '@/lib/capi/group';
import { toProviderMachine, type ProviderMachine } from '@/lib/capi/provider-machine';
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import type { ClusterRef } from '@/lib/cluster-ref';
import type { Facts } from '@/lib/diagnosis/facts';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { GroupKind, ObjectRef } from '@/lib/kube/object';
import { formatKind } from '@/lib/views/resource-address';
import type { Session } from '@/server/auth/session';
import type { Collection, Watch } from '@/server/store/store';
import { readBackoffs } from './autoscaler';
import { readCluster } from './management';
import { PODS } from './pod-watch';
import { wholeObjects } from './watches';
import { readNodes } from './workload';

function providerMachines({ group, kind }: GroupKind): Watch<ProviderMachine> {
  return { id: `provider machines ${group}/${kind}`, kind: { group, kind }, project: toProviderMachine };
}

/** One collection for each kind among the references. */
async function readKinds<Item>(
  { fleet, caller }: Session,
  refs: (ObjectRef | undefined)[],
  watchOf: (kind: GroupKind) => Watch<Item>,
): Promise<Map<string, Collection<Item>>> {
  const kinds = new Map(refs.flatMap((ref) => (ref ? [[formatKind(ref), ref] as const] : [])));
  const read = [...kinds].map(
    async ([key, ref]) => [key, await fleet.management.store.read(caller, watchOf(ref))] as const,
  );
  return new Map(await Promise.all(read));
}

export interface FactsRead {
  facts: Facts;
  states: { groups: DataState; nodes: DataState; pods: DataState };
  /** Whether the groups and their machines could be listed. */
  known: boolean;
}

/** Pods only add to a diagnosis, so they are waited for only on request. */
export async function readFacts(
  session: Session,
  cluster: ClusterRef,
  { waitForPods }: { waitForPods: boolean },
): Promise<FactsRead> {
  const { fleet, caller } = session;
  const { view, state } = await readCluster(session, cluster);
  const { groups = [], objects = [], machines = [] } = view ?? {};
  const templateRefs = groups.flatMap((group) => [infrastructureRefOf(group), bootstrapRefOf(group)]);
  const providerRefs = machines.map(({ unsettled, infrastructure }) => unsettled && infrastructure);
  const [{ nodes, state: nodesState }, pods, sets, templates, providers, backoffs] = await Promise.all([
    readNodes(session, cluster),
    fleet.workload(cluster).store.read(caller, PODS, waitForPods ? {} : { patienceMs: 0 }),
    view && fleet.management.store.read(caller, wholeObjects(MACHINE_SET)),
    readKinds(session, templateRefs, wholeObjects),
    readKinds(session, providerRefs, providerMachines),
    groups.some(autoscalingOf) ? readBackoffs(session, cluster) : [],
  ]);
  const allPods = hasData(pods.state) && pods.state.status !== 'partial';
  const states = [nodesState, sets?.state, ...[...providers.values()].map((collection) => collection.state)];
  const facts: Facts = {
    groups,
    objects,
    machines,
    machineSets: sets?.all() ?? [],
    nodes,
    pod: (namespace, name) => pods.get(name, namespace),
    podsOn: allPods ? (node) => pods.by('node', node) : undefined,
    providerMachine: (ref) => providers.get(formatKind(ref))?.get(ref.name, ref.namespace),
    isMissing(ref) {
      const collection = templates.get(formatKind(ref));
      const complete = collection?.state.status === 'live' || collection?.state.status === 'absent';
      return complete && !collection.get(ref.name, ref.namespace);
    },
    backoffs,
    gaps: states.flatMap((each) =>
      each && 'reason' in each ? `Not everything could be read. ${each.reason}` : [],
    ),
    now: Date.now(),
  };
  return { facts, states: { groups: state, nodes: nodesState, pods: pods.state }, known: !!view?.machines };
}
