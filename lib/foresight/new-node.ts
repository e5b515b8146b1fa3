/** A node that a group is yet to make, imagined from its templates and from the nodes that it has. */
import { dequal as equal } from 'dequal';
import { machineSize } from '@/lib/capi/capacity';
import { isTopology } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { kubelet } from '@/lib/capi/node-config/kubelet';
import { joinTraits, nextTemplate } from '@/lib/capi/node-traits';
import { matchesGroup } from '@/lib/capi/revision-match';
import { SETTINGS } from '@/lib/capi/settings';
import { kubeadmConfigOf } from '@/lib/capi/settings/kubeadm';
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import { distinct } from '@/lib/collections';
import { inDomain } from '@/lib/kube/names';
import { DEFAULT_MAX_PODS, type Node } from '@/lib/kube/node';
import { taintId } from '@/lib/kube/taints';
import { allocatableAfter } from '@/lib/kubelet/allocatable';
import { summariseTemplate, type TemplateSummary } from '@/lib/providers';
import type { Host } from '@/lib/scheduling/fit';
import type { Resources } from '@/lib/scheduling/requests';
import type { GroupShift } from './groups';

export interface NodeMaker {
  make(index: number): Host;
  /** False when the room on a new node is a guess. */
  sized: boolean;
  /** Labels of today's nodes that nothing known puts on new ones. */
  foreignLabels: string[];
}

const CONTROL_PLANE = `${ROLE_PREFIX}control-plane`;
/** The kubelet's default hard eviction threshold. */
const RESERVED_BYTES = 100 * 2 ** 20;

/** Set by the kubelet, a cloud controller, a storage driver or a hardware labeller, on every node anew. */
function isAutomatic(key: string): boolean {
  if (key.startsWith(ROLE_PREFIX)) return key === CONTROL_PLANE;
  if (inDomain(key, 'node-restriction.kubernetes.io')) return false;
  const domains = ['kubernetes.io', 'k8s.io', 'nvidia.com', 'amd.com'];
  return key.startsWith('topology.') || domains.some((domain) => inDomain(key, domain));
}

export function sizesOf({ before, after }: GroupShift): { old?: TemplateSummary; next?: TemplateSummary } {
  const [old, next] = [before && templateOf(before), after && nextTemplate(before, after)];
  return { old: old && summariseTemplate(old), next: next && summariseTemplate(next) };
}

function resourcesOf({ cpus, memoryBytes, diskBytes, gpus, gpuResource }: TemplateSummary = {}): Resources {
  const amounts = { cpu: cpus, memory: memoryBytes, 'ephemeral-storage': diskBytes };
  const entries = Object.entries({ ...amounts, [gpuResource ?? 'nvidia.com/gpu']: gpus });
  return Object.fromEntries(entries.filter((entry): entry is [string, number] => !!entry[1]));
}

/** `model` is a node made from today's template. What it reserves for the system, a resized node reserves too. */
function roomOf(
  shift: GroupShift,
  after: Scope,
  model: Node | undefined,
  any: Node | undefined,
): [Resources, boolean] {
  const { old, next } = sizesOf(shift);
  const [from, to] = [resourcesOf(old), resourcesOf(next)];
  const measured = [from.cpu, from.memory, to.cpu, to.memory].every(Boolean);
  const unchanged =
    equal(from, to) && old?.sizeName === next?.sizeName && (!!next || (!old && !isTopology(after.group)));
  if (model && (measured || unchanged)) {
    const resized = Object.keys({ ...from, ...to }).map((name): [string, number] => [
      name,
      Math.max((model.allocatable[name] ?? 0) + (to[name] ?? 0) - (from[name] ?? 0), 0),
    ]);
    return [{ ...model.allocatable, ...Object.fromEntries(resized) }, true];
  }
  const { memory, ...others } = resourcesOf(machineSize(after.group, next));
  const boundless = {
    cpu: Infinity,
    memory: Infinity,
    'ephemeral-storage': Infinity,
    pods: DEFAULT_MAX_PODS,
  };
  return [
    { ...boundless, ...any?.allocatable, ...others, ...(memory && { memory: memory - RESERVED_BYTES }) },
    false,
  ];
}

/** What a node with this much for pods has in all, if it reserves as much as `model`. */
function capacityOf(room: Resources, model: Node | undefined): Resources {
  const reserved = (name: string): number =>
    Math.max((model?.capacity[name] ?? 0) - (model?.allocatable[name] ?? 0), 0);
  return Object.fromEntries(Object.entries(room).map(([name, amount]) => [name, amount + reserved(name)]));
}

export function nodeMaker(shift: GroupShift, after: Scope, nodes: Map<string, Node>): NodeMaker {
  const { before, machines } = shift;
  const nodesOf = (list: Machine[]): Node[] => list.flatMap(({ nodeName = '' }) => nodes.get(nodeName) ?? []);
  const siblings = nodesOf(machines);
  const current = machines.filter((each) => (before && matchesGroup(before, each, 0)) ?? !each.outdated);
  const [room, sized] = roomOf(shift, after, nodesOf(current)[0], siblings[0]);

  const allocatable = allocatableAfter(
    { capacity: capacityOf(room, siblings[0]), allocatable: { pods: DEFAULT_MAX_PODS, ...room } },
    // A node that is imagined from nothing has the kubelet's defaults.
    {
      before: before && siblings.length > 0 ? kubelet.read(before) : {},
      after: kubelet.read(after),
      platform: 'kubeadm',
    },
  );
  const [old, next] = [before && joinTraits(before), joinTraits(after)];
  const declared = (key: string, node: Node): boolean =>
    key in (old?.labels ?? {}) || node.clusterApi.labels.includes(key);
  const [first] = siblings;
  // Another bootstrap provider's configuration cannot be read, so what all its nodes share is taken to be from it.
  const opaque = !kubeadmConfigOf(after);
  const shared = new Set(
    Object.keys((opaque && first?.labels) || {}).filter((key) =>
      siblings.every(({ labels }) => key in labels),
    ),
  );
  const inherited = (key: string, node: Node): boolean =>
    !declared(key, node) && (isAutomatic(key) || shared.has(key));
  const taints = (first?.taints ?? []).filter(
    (taint) =>
      (taint.key === CONTROL_PLANE || (opaque && !inDomain(taint.key, 'node.kubernetes.io'))) &&
      !old?.taints.some((each) => taintId(each) === taintId(taint)) &&
      siblings.every((node) => node.taints.some((each) => taintId(each) === taintId(taint))),
  );
  const zone = SETTINGS.failureDomain.read(after);
  const movesZone = zone && zone !== (before && SETTINGS.failureDomain.read(before));
  const sizes = sizesOf(shift);
  const sizeName = sizes.next?.sizeName !== sizes.old?.sizeName && sizes.next?.sizeName;

  return {
    sized,
    foreignLabels: distinct(
      siblings.flatMap((node) =>
        Object.keys(node.labels).filter((key) => !declared(key, node) && !inherited(key, node)),
      ),
    ),
    make(index) {
      const name = `a new node of ${shift.name} (${index + 1})`;
      const sibling = siblings[index % siblings.length];
      const labels = {
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': 'amd64',
        ...(sibling &&
          Object.fromEntries(Object.entries(sibling.labels).filter(([key]) => inherited(key, sibling)))),
        'kubernetes.io/hostname': name,
        ...(movesZone && { 'topology.kubernetes.io/zone': zone }),
        ...(sizeName && { 'node.kubernetes.io/instance-type': sizeName }),
        ...next.labels,
      };
      return {
        name,
        labels,
        taints: [...taints, ...next.taints],
        cordoned: false,
        allocatable,
      };
    },
  };
}
