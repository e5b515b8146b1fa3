/** Gathers from the stores what a diagnosis needs. */
import { MACHINE_SET } from '@/lib/capi/api';
import { DEFAULT_DRAIN_POLICY } from '@/lib/capi/drain';
import { bootstrapRefOf, infrastructureRefOf } from '@/lib/capi/group';
import { toProviderMachine, type ProviderMachine } from '@/lib/capi/provider-machine';
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { DiagnosisInput } from '@/lib/diagnosis/input';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { GroupKind, ObjectRef } from '@/lib/kube/object';
import { formatKind } from '@/lib/features/resources/address';
import type { Session } from '@/server/fleet/session';
import type { Collection, Watch } from '@/server/store/store';
import { readBackoffs } from './autoscaler';
import { readDrainPolicy } from './drain-policy';
import { readCluster, type ClusterView } from './management';
import { readParents } from './pod-parents';
import { PODS } from './pod-watch';
import { readStorage } from './storage';
import { BUDGETS, wholeObjects } from './watches';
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

export interface DiagnosisRead {
  input: DiagnosisInput;
  states: { groups: DataState; nodes: DataState; pods: DataState };
  /** Whether the groups and their machines could be listed. */
  known: boolean;
}

const reasonsIn = (states: (DataState | undefined)[]): string[] =>
  states.flatMap((each) => (each && 'reason' in each ? each.reason : []));

type Workloads = Pick<DiagnosisInput, 'parentOf' | 'budget' | 'drainPolicy' | 'storage' | 'namespaces'>;

const NO_WORKLOADS: Workloads = {
  parentOf: ({ owner }) => owner,
  budget: () => undefined,
  drainPolicy: DEFAULT_DRAIN_POLICY,
  storage: {},
};

async function readWorkloads(session: Session, cluster: ClusterRef): Promise<Workloads> {
  const { store } = session.fleet.workload(cluster);
  const [{ parentOf }, budgets, { policy }, { storage, namespaces }] = await Promise.all([
    readParents(store, session.caller),
    store.read(session.caller, BUDGETS),
    readDrainPolicy(session, cluster),
    readStorage(session, cluster),
  ]);
  const budget: Workloads['budget'] = (namespace, name) => budgets.get(name, namespace);
  return { parentOf, budget, drainPolicy: policy, storage, namespaces };
}

/** What the management cluster alone tells. It reaches no workload cluster. */
export async function readManagementInput(
  session: Session,
  view: ClusterView | undefined,
): Promise<DiagnosisInput> {
  const { groups = [], objects = [], machines = [] } = view ?? {};
  const templateRefs = groups.flatMap((group) => [infrastructureRefOf(group), bootstrapRefOf(group)]);
  const providerRefs = machines.map(({ unsettled, infrastructure }) => unsettled && infrastructure);
  const [sets, templates, providers] = await Promise.all([
    view && session.fleet.management.store.read(session.caller, wholeObjects(MACHINE_SET)),
    readKinds(session, templateRefs, wholeObjects),
    readKinds(session, providerRefs, providerMachines),
  ]);
  return {
    groups,
    objects,
    machines,
    machineSets: sets?.all() ?? [],
    pod: () => undefined,
    podsIn: () => [],
    ...NO_WORKLOADS,
    providerMachine: (ref) => providers.get(formatKind(ref))?.get(ref.name, ref.namespace),
    isMissing(ref) {
      const collection = templates.get(formatKind(ref));
      const complete = collection?.state.status === 'live' || collection?.state.status === 'absent';
      return complete && !collection.get(ref.name, ref.namespace);
    },
    backoffs: [],
    readErrors: reasonsIn([sets?.state, ...[...providers.values()].map(({ state }) => state)]),
    now: Date.now(),
  };
}

/** While every node is well, pods only add to a diagnosis, so they are then waited for only on request. */
export async function readDiagnosisInput(
  session: Session,
  cluster: ClusterRef,
  { waitForPods }: { waitForPods: boolean },
): Promise<DiagnosisRead> {
  const { fleet, caller } = session;
  const { view, state } = await readCluster(session, cluster);
  const { groups = [], machines = [] } = view ?? {};
  const needsPods = waitForPods || machines.some(({ unsettled, nodeName }) => unsettled && nodeName);
  const autoscales = groups.some(autoscalingOf);
  const [management, { nodes, state: nodesState }, pods, backoffs, workloads] = await Promise.all([
    readManagementInput(session, view),
    readNodes(session, cluster),
    fleet.workload(cluster).store.read(caller, PODS, needsPods ? {} : { patienceMs: 0 }),
    autoscales ? readBackoffs(session, cluster) : [],
    needsPods || autoscales ? readWorkloads(session, cluster) : NO_WORKLOADS,
  ]);
  const allPods = hasData(pods.state) && pods.state.status !== 'partial';
  const input: DiagnosisInput = {
    ...management,
    nodes,
    pod: (namespace, name) => pods.get(name, namespace),
    podsOn: allPods ? (node) => pods.by('node', node) : undefined,
    podsIn: (namespace) => pods.by('namespace', namespace),
    ...workloads,
    backoffs,
    readErrors: [...reasonsIn([nodesState]), ...management.readErrors],
    now: Date.now(),
  };
  return { input, states: { groups: state, nodes: nodesState, pods: pods.state }, known: !!view?.machines };
}
