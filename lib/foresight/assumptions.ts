/** A cluster as it will be once some changes are over, so that a later change can be reviewed before they are made. */
import { withValue } from '@/lib/base/path';
import { isKind } from '@/lib/capi/api';
import { ownsMachine } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { SETTINGS } from '@/lib/capi/settings';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { objectVersionOf } from '@/lib/capi/upgrade-holds';
import { whyItStays } from '@/lib/kube/drain-filters';
import { NODE, toNode, type Node } from '@/lib/kube/node';
import { isSameObject, type KubeObject } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import { targetOf, type Write } from '@/lib/plan/write';
import type { GroupChange } from './group-changes';
import type { Foresight } from './prediction';
import { groupTemplate } from './simulation/node-templates';
import { subjectKey } from './subjects';
import { exitsOf, type Transition } from './transition';
import type { WorkloadView } from './workload-view';

interface ComingNode {
  machine: Machine;
  node: Node;
  pods: Pod[];
  /** False when its room is a guess. */
  sized: boolean;
}

export interface Assumptions {
  /** Those that differ from today's. */
  objects: KubeObject[];
  /** The nodes of new groups. */
  comingNodes: ComingNode[];
  editedNodes: Node[];
  drainedNodes: string[];
  /** The keys of the workloads whose pods have moved, nobody knows where to. */
  moved: string[];
}

export const NO_ASSUMPTIONS: Assumptions = {
  objects: [],
  comingNodes: [],
  editedNodes: [],
  drainedNodes: [],
  moved: [],
};

function overlaid(objects: KubeObject[], newer: KubeObject[]): KubeObject[] {
  return [...objects.filter((object) => !newer.some((other) => isSameObject(object, other))), ...newer];
}

/** The group's object once its rollout has ended. */
function settledObject({ after, effect }: GroupChange): KubeObject[] {
  const object = after?.group.object;
  if (!object || !effect) return [];
  const version = SETTINGS.version.read(after) ?? undefined;
  if (after.group.role !== 'control-plane')
    return [withValue(object, ['spec', 'template', 'spec', 'version'], version)];
  return [withValue(withValue(object, ['spec', 'version'], version), ['status', 'version'], version)];
}

/** A copy of a group gets nodes like those of a rollout of its source. */
function comingNodesOf(
  change: GroupChange,
  source: GroupChange | undefined,
  view: WorkloadView,
): ComingNode[] {
  const { before, after, effect } = change;
  const object = after?.group.object;
  if (before || !object || !effect) return [];
  const template = groupTemplate(
    source ? { ...change, before: source.before, machines: source.machines } : change,
    view,
    new Map(view.nodes.map((node) => [node.name, node])),
  );
  if (!template) return [];
  return Array.from({ length: effect.added }, (_, index) => {
    const { host, pods } = template.newNode(index);
    const { name } = host;
    const node = toNode({ apiVersion: 'v1', kind: NODE.kind, metadata: { name, uid: name } });
    const machine: Machine = {
      name,
      namespace: object.metadata.namespace ?? '',
      uid: name,
      labels: {},
      group: { role: 'worker', object: object.metadata.name },
      nodeName: name,
      ready: true,
      outdated: false,
      markedForDeletion: false,
      failedHealthCheck: false,
      addresses: [],
    };
    return { machine, node: { ...node, ...host, ready: true }, pods, sized: template.sized };
  });
}

interface Outcome {
  writes: Write[];
  transition: Transition;
  foresight: Foresight;
  /** Missing when the pods cannot be seen. */
  view?: WorkloadView;
  /** The group that a new one is copied from. */
  source?: string;
}

/** `earlier`, and that one more change has run to its end. */
export function assumeDone(
  earlier: Assumptions,
  { writes, transition, foresight, view, source }: Outcome,
): Assumptions {
  const { groupChanges } = transition;
  const written = writes.flatMap(({ after }) => after ?? []);
  const known = groupChanges.find(({ before }) => before)?.before?.objects ?? [];
  const generated = groupChanges.find(({ after }) => after)?.after?.objects ?? [];
  const changed = generated.filter((object) => !known.includes(object));
  const moves = foresight.predictions.find(({ kind }) => kind === 'moves');
  return {
    objects: [changed, groupChanges.flatMap(settledObject)].reduce(overlaid, earlier.objects),
    comingNodes: [
      ...earlier.comingNodes,
      ...groupChanges.flatMap((each) =>
        view
          ? comingNodesOf(
              each,
              groupChanges.find(({ name }) => name === source),
              view,
            )
          : [],
      ),
    ],
    editedNodes: [...earlier.editedNodes, ...written.filter((object) => isKind(object, NODE)).map(toNode)],
    drainedNodes: [
      ...earlier.drainedNodes,
      ...exitsOf(transition).flatMap(({ node, how }) => (how === 'drain' ? node : [])),
    ],
    moved: [...earlier.moved, ...(moves?.subjects.map(subjectKey) ?? [])],
  };
}

/** The API server cannot try such a write yet. */
export function restsOnAssumptions(write: Write, { objects }: Assumptions): boolean {
  return objects.some((object) => isSameObject(object, targetOf(write)));
}

export function assumedSnapshot(snapshot: ClusterSnapshot, assumed: Assumptions): ClusterSnapshot {
  const objects = overlaid(snapshot.objects, assumed.objects);
  const renewed = groupsIn(snapshot.ref, objects).filter(
    ({ object }) => object && assumed.objects.includes(object),
  );
  const machines = snapshot.machines.map((machine) => {
    const group = renewed.find((each) => ownsMachine(each, machine));
    return group ? { ...machine, version: objectVersionOf(group), outdated: false } : machine;
  });
  return {
    ...snapshot,
    objects,
    machines: [...machines, ...assumed.comingNodes.map(({ machine }) => machine)],
  };
}

export function assumedView(view: WorkloadView, assumed: Assumptions): WorkloadView {
  const edited = new Map(assumed.editedNodes.map((node) => [node.name, node]));
  const pods = new Map([
    ...assumed.drainedNodes.map((name) => [name, view.podsOn(name).filter(whyItStays)] as const),
    ...assumed.comingNodes.map((coming) => [coming.node.name, coming.pods] as const),
  ]);
  return {
    ...view,
    nodes: [
      ...view.nodes.map((node) => edited.get(node.name) ?? node),
      ...assumed.comingNodes.map(({ node }) => node),
    ],
    podsOn: (node) => pods.get(node) ?? view.podsOn(node),
    movedEarlier: new Set(assumed.moved),
  };
}
