/** The size of a group's machines, from whatever really describes their template. What is left out is unknown. */
import { dequal as equal } from 'dequal';
import { minBy } from 'es-toolkit';
import { numberAt } from '@/lib/base/path';
import type { Node } from '@/lib/kube/node';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { summariseTemplate } from '@/lib/providers';
import { hasSameSize, MEASURES, type Measure } from '@/lib/providers/sizing';
import { sizeOfCapacity, type MachineSize } from '@/lib/providers/summary';
import { counterOf, findObject, referenceAt } from './api';
import { annotatedCapacity, type Capacity } from './capacity';
import { infrastructureRefOf, type Group } from './group';
import { machineSetsOf } from './machine-sets';
import type { Member } from './members';
import type { Scope } from './settings/setting';
import { TEMPLATE_SPEC, templateOf } from './settings/template';

/** A group on both sides of a change. A new one has no `before`. */
export interface Resize {
  before?: Scope;
  after: Scope;
  members?: Member[];
  /** The operator's answer, which counts where nothing else tells the size. */
  stated?: Capacity;
}

const INSTANCE_TYPE = 'node.kubernetes.io/instance-type';
/** A node reports less memory than its machine has, since the firmware and the kernel keep some. */
const MEMORY_TOLERANCE = 0.1;

/** Whether the machines that are not marked as outdated are really up to date. */
function marksAreCurrent({ object, role }: Group, members: Member[]): boolean {
  if (!object) return false;
  const { generation = 0 } = object.metadata;
  if ((numberAt(object, ['status', 'observedGeneration']) ?? generation) < generation) return false;
  // The contract does not make a control plane mark its machines.
  const unmarked = members.filter(({ machine, node }) => node && !machine?.outdated).length;
  return role !== 'control-plane' || unmarked <= (counterOf(object, 'upToDateReplicas') ?? unmarked);
}

/** The nodes that were made from `template`, which need not be the one that the group has now. */
function nodesFrom(template: KubeObject | undefined, scope: Scope, members: Member[]): Node[] {
  // Nothing tells whether a node is from before or after an edit in place.
  if (template?.kind.endsWith('Template') && (template.metadata.generation ?? 1) > 1) return [];
  const isCurrent = template === templateOf(scope) && marksAreCurrent(scope.group, members);
  const sources = new Map(
    machineSetsOf(scope).map((set) => [
      set.metadata.name,
      referenceAt(set, [...TEMPLATE_SPEC, 'infrastructureRef']),
    ]),
  );
  return members.flatMap(({ machine, node }) => {
    const source = sources.get(machine?.machineSet ?? '');
    const matches =
      source && template ? sameObject(source, refOf(template)) : isCurrent && !machine?.outdated;
    return node && matches ? node : [];
  });
}

/** Among those that have reported their size. */
export function smallestNode(nodes: Node[]): Node | undefined {
  const reported = nodes.filter(({ allocatable }) => allocatable.memory);
  return minBy(reported, ({ allocatable }) => allocatable.memory ?? 0);
}

/** The node to go by, among those of the template that the group has now. */
export function modelNode(scope: Scope, members: Member[]): Node | undefined {
  return smallestNode(nodesFrom(templateOf(scope), scope, members));
}

/** A node's disk is left out: it counts one file system, and not the machine's disk. */
export function sizeOfNode({ capacity, allocatable, labels }: Node): MachineSize {
  const { diskBytes, ...size } = sizeOfCapacity({ ...allocatable, ...capacity });
  return { ...size, sizeName: labels[INSTANCE_TYPE] };
}

/** For each field, the first source that has it. */
function firstOf(...sources: (MachineSize | undefined)[]): MachineSize {
  const entries = sources.toReversed().flatMap((source) => Object.entries(source ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => value));
}

function describes({ cpus, memoryBytes }: Capacity, node: Node): boolean {
  const size = sizeOfNode(node);
  return size.cpus === cpus && Math.abs((size.memoryBytes ?? 0) / memoryBytes - 1) <= MEMORY_TOLERANCE;
}

/** The size of the machines that the group makes today. Without `members`, its nodes have no say. */
export function machineSize(scope: Scope, members: Member[] = []): MachineSize {
  const template = templateOf(scope);
  const model = modelNode(scope, members);
  const annotated = annotatedCapacity(scope.group);
  // Annotations that fit the nodes of an earlier template may have been left behind when it was replaced.
  const isStale = annotated && !model && members.some(({ node }) => node && describes(annotated, node));
  const { image, ...declared } = template ? summariseTemplate(template) : {};
  return firstOf(declared, model ? sizeOfNode(model) : isStale ? undefined : annotated);
}

/** The measures that are sure to stay as they are, whether they are known or not. */
export function keptMeasures({ before, after }: Resize): Measure[] {
  if (!before) return [];
  const [old, next] = [templateOf(before), templateOf(after)];
  if (old) return MEASURES.filter((measure) => next && hasSameSize(old, next, measure));
  const sourceOf = ({ group }: Scope): unknown[] => [
    infrastructureRefOf(group)?.kind,
    infrastructureRefOf(group)?.name,
  ];
  return equal(sourceOf(before), sourceOf(after)) ? [...MEASURES] : [];
}

/** The size of the machines that the group makes once it is changed. */
export function machineSizeAfter(resize: Resize): MachineSize {
  const { before, after, members = [], stated } = resize;
  const next = templateOf(after);
  // Only a template that exists as it is has a status and nodes of its own.
  const namesake = next && before && findObject(before.objects, refOf(next));
  const stored = namesake && equal(namesake.spec, next.spec) ? namesake : undefined;
  const { image, ...declared } = next ? summariseTemplate({ ...next, status: stored?.status }) : {};
  const model = before && stored && smallestNode(nodesFrom(stored, before, members));

  const today = before ? machineSize(before, members) : {};
  const kept = Object.fromEntries(keptMeasures(resize).map((measure) => [measure, today[measure]]));
  const annotated = annotatedCapacity(after.group);
  const isRewritten = !equal(annotated, before && annotatedCapacity(before.group));
  const size = firstOf(
    declared,
    model && sizeOfNode(model),
    kept,
    stated,
    isRewritten ? annotated : undefined,
  );
  return size.gpus ? firstOf(size, { gpuResource: today.gpuResource }) : size;
}
