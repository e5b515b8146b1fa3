/** The smallest count and size with which a group holds its pods by itself, also after the loss of a node. */
import { compact, minBy, partition, range, toMerged } from 'es-toolkit';
import type { Steps } from '@/lib/base/steps';
import { isTopology } from '@/lib/capi/group';
import { machineSize } from '@/lib/capi/machine-size';
import type { Member } from '@/lib/capi/members';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import { variationOf } from '@/lib/foresight/simulation/variation';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import { whyItStays } from '@/lib/kube/drain-filters';
import { inDomain } from '@/lib/kube/names';
import { HOSTNAME_LABEL } from '@/lib/kube/node';
import type { Pod } from '@/lib/kube/pod';
import type { Resources } from '@/lib/kube/requests';
import { qualifiedName } from '@/lib/plan/subject';
import { describeSize } from '@/lib/providers';
import { shrinkings, type Shrinking } from '@/lib/providers/smaller';
import { ClusterState } from '@/lib/scheduling/cluster-state';
import { loadOf } from '@/lib/scheduling/load';
import { whyNoNodeFits } from '@/lib/scheduling/no-fit';
import { watchedNodeInfo, type NodeInfo } from '@/lib/scheduling/node-info';
import { PodIndex } from '@/lib/scheduling/pod-index';
import { Scheduler } from '@/lib/scheduling/scheduler';
import { Losses, movablePodsOn, type StrandedPods } from './loss';
import { Placing, type Rules } from './placing';
import { needsOnlyRoom, shareOut } from './share-out';
import type { Saving, SavingRow } from './view';
import { describeStranded } from './wording';

const GIB = 2 ** 30;
/** No smaller machine is proposed, since the system's own share would take most of it. */
const LEAST = { cpus: 2, memoryBytes: 4 * GIB };
const MOST_TRIALS = 24;
const MOST_EXTRA_NODES = 2;
/** Only so many of the fullest nodes are lost. */
const MOST_LOSSES = 10;
/** With more pods, each trial is quicker and there are fewer. */
const MANY_PODS = 500;

interface Shape {
  nodes: number;
  cpus: number;
  memoryBytes: number;
  edits: Shrinking[];
}

/** A vCPU weighs as much as 4 GiB, as in most machine types. */
const costOf = ({ nodes, cpus, memoryBytes }: Shape): number => nodes * (cpus + memoryBytes / (4 * GIB));

/** Less of one, and no more of the other. */
function isLess(a: Shape, b: Shape): boolean {
  const isWithin = (['cpus', 'memoryBytes'] as const).every(
    (measure) => a.nodes * a[measure] <= b.nodes * b[measure],
  );
  return isWithin && costOf(a) < costOf(b);
}

class Trials {
  private readonly pods: Pod[];
  private readonly rules: Rules;
  private readonly wanted: Resources;
  /** In a quick trial, the pods that need only room, and the others. */
  private readonly plain: Pod[];
  private readonly tied: Pod[];
  /** What kept the last shape from holding. */
  obstacle?: StrandedPods;

  constructor(
    private readonly view: WorkloadView,
    private readonly models: NodeInfo[],
    private readonly today: Shape,
  ) {
    this.pods = models.flatMap(movablePodsOn);
    this.rules = { variation: variationOf(0), isQuick: this.pods.length > MANY_PODS };
    this.wanted = loadOf(this.pods.map(({ demands }) => demands)).requested;
    const index = new PodIndex(models);
    [this.plain, this.tied] = partition(
      this.pods,
      (pod) => !!this.rules.isQuick && needsOnlyRoom(pod, index),
    );
  }

  /** The fewest nodes that could do by the sum of the requests, with one to spare. */
  leastNodes(shape: Shape): number {
    if (this.pods.length === 0) return 0;
    const { host, pods } = this.nodeOf(shape, 0);
    const taken = loadOf(pods.map(({ demands }) => demands)).requested;
    const needed = ['cpu', 'memory'].map(
      (name) =>
        (this.wanted[name] ?? 0) /
        Math.max((host.allocatable[name] ?? 0) - (taken[name] ?? 0), Number.MIN_VALUE),
    );
    // So many pods never fill their nodes to the brim, and a trial that is sure to fail takes long.
    return Math.ceil(Math.max(...needed, 1) * (this.rules.isQuick ? 1.05 : 1)) + 1;
  }

  /** The fewest nodes of that size that hold, up to `most`. The steps double until a count holds, and then halve. */
  *fewest(least: Shape, most: number): Steps<Shape | undefined> {
    let [tooFew, enough] = [least.nodes - 1, Infinity];
    for (let step = 1; tooFew < most && enough - tooFew > 1; step *= 2) {
      const nodes = enough === Infinity ? Math.min(tooFew + step, most) : Math.ceil((tooFew + enough) / 2);
      if (yield* this.holds({ ...least, nodes })) enough = nodes;
      else tooFew = nodes;
    }
    return enough === Infinity ? undefined : { ...least, nodes: enough };
  }

  /** The first of the cheapest shapes that holds. */
  *cheapest(shapes: Shape[], isWanted: (shape: Shape) => boolean): Steps<Shape | undefined> {
    let open = shapes;
    for (let left = this.rules.isQuick ? MOST_TRIALS / 6 : MOST_TRIALS; left > 0; left--) {
      const shape = minBy(open.filter(isWanted), costOf);
      if (!shape || (yield* this.holds(shape))) return shape;
      const nodes = shape.nodes + Math.ceil(shape.nodes / 20 || 1);
      open = open.map((each) => (each === shape ? { ...each, nodes } : each));
    }
    return undefined;
  }

  /** A new node has a new name, so a pod that is tied to today's finds none. */
  private nodeOf({ cpus, memoryBytes }: Shape, index: number): Pick<NodeInfo, 'host' | 'pods'> {
    const { today, models } = this;
    const { host, pods } = models[index % models.length] as NodeInfo;
    const name = `a new node (${index + 1})`;
    const labels = Object.fromEntries(
      Object.entries(host.labels).map(([key, value]) => [
        key,
        value === host.name || key === HOSTNAME_LABEL ? name : value,
      ]),
    );
    const allocatable = {
      ...host.allocatable,
      cpu: (host.allocatable.cpu ?? 0) - today.cpus + cpus,
      memory: (host.allocatable.memory ?? 0) - today.memoryBytes + memoryBytes,
    };
    const taints = host.taints.filter(({ key }) => !inDomain(key, 'node.kubernetes.io'));
    const own = (pods as Pod[]).filter(whyItStays).map((pod) => ({ ...pod }));
    return { host: { name, labels, taints, allocatable, cordoned: false, sibling: host }, pods: own };
  }

  private *holds(shape: Shape): Steps<boolean> {
    // The other groups are left out, so that what several of them save adds up.
    const scheduler = new Scheduler(ClusterState.of({ ...this.view, nodes: [] }));
    const { state } = scheduler;
    const names: string[] = [];
    for (const { host, pods } of range(shape.nodes).map((index) => this.nodeOf(shape, index))) {
      names.push(host.name);
      yield state.addNode(host, pods);
    }
    const placing = new Placing(scheduler, this.rules);
    const waiting = yield* placing.placeAll(this.tied);
    // A pod may have waited for another that it wants to be with.
    const [unplaced] =
      this.plain.length > 0 && !placing.hasGivenUp
        ? yield* placing.placeAll([...waiting, ...shareOut(this.plain, state)])
        : waiting;
    if (unplaced) {
      const { misfits } = scheduler.verdict(unplaced);
      this.obstacle = {
        pods: [unplaced],
        reason: whyNoNodeFits(names.map((name) => misfits.get(name) ?? [])),
      };
      return false;
    }
    const losses = new Losses(scheduler);
    const cpuOn = (name: string): number => state.nodes.get(name)?.load().requested.cpu ?? 0;
    for (const name of names
      .sort((a, b) => cpuOn(b) - cpuOn(a))
      .slice(0, this.rules.isQuick ? 2 : MOST_LOSSES)) {
      [this.obstacle] = (yield* losses.lose([name], this.rules)).stranded;
      if (this.obstacle) return false;
    }
    return true;
  }
}

function toSaving(shape: Shape, today: Shape, sizeName: string | undefined): Saving {
  const { nodes, cpus, memoryBytes, edits } = shape;
  const side = (name: 'from' | 'to', replicas: number): Saving['from'] => ({
    ...(nodes !== today.nodes && { replicas }),
    ...(edits.length > 0 && { template: edits.reduce((spec, edit) => toMerged(spec, edit[name]), {}) }),
  });
  return {
    nodes,
    size: describeSize({ cpus, memoryBytes, sizeName }) ?? '',
    savedCpus: today.nodes * today.cpus - nodes * cpus,
    savedBytes: today.nodes * today.memoryBytes - nodes * memoryBytes,
    from: side('from', today.nodes),
    to: side('to', nodes),
  };
}

function smallerShapes(scope: Scope, today: Shape): Shape[] {
  // A ClusterClass decides by itself which of its variables set the size.
  const template = isTopology(scope.group) ? undefined : templateOf(scope);
  return shrinkings(template, 'cpus')
    .flatMap((ofCpus) =>
      shrinkings(template, 'memory').map((ofMemory) => ({
        nodes: today.nodes,
        cpus: today.cpus / ofCpus.divisor,
        memoryBytes: today.memoryBytes / ofMemory.divisor,
        edits: [ofCpus, ofMemory].filter(({ divisor }) => divisor > 1),
      })),
    )
    .filter(
      ({ cpus, memoryBytes, edits }) =>
        edits.length > 0 &&
        cpus >= Math.min(LEAST.cpus, today.cpus) &&
        memoryBytes >= Math.min(LEAST.memoryBytes, today.memoryBytes),
    );
}

export function* savingsOf(scope: Scope, members: Member[], view: WorkloadView): Steps<SavingRow> {
  const { group } = scope;
  const size = machineSize(scope, members);
  const { cpus, memoryBytes, sizeName } = size;
  const nodes = desiredOf(group) ?? 0;
  const row = { name: group.name, kind: group.kind, nodes, size: describeSize(size) ?? null, options: [] };
  const models = members.flatMap(({ node }) => (node ? watchedNodeInfo(node, view.podsOn(node.name)) : []));
  if (nodes === 0) return { ...row, message: 'It has no nodes.' };
  if (!cpus || !memoryBytes) return { ...row, message: 'The size of its machines is not known.' };
  if (models.length !== nodes || members.some(({ machine }) => machine?.outdated))
    return { ...row, message: 'Its machines are changing. Look again when they have stopped changing.' };

  const today: Shape = { nodes, cpus, memoryBytes, edits: [] };
  const trials = new Trials(view, models, today);
  const isAutoscaled = !!autoscalingOf(group);
  const mostNodes = isAutoscaled ? nodes : nodes + MOST_EXTRA_NODES;
  const isAllowed = (shape: Shape): boolean => shape.nodes <= mostNodes;
  const bySums = (shape: Shape): Shape => ({
    ...shape,
    nodes: Math.max(trials.leastNodes(shape), isAutoscaled ? nodes : 0),
  });
  const sameSize = yield* trials.fewest(bySums(today), mostNodes);
  const { pods: [pod] = [], reason } = trials.obstacle ?? {};
  if (!sameSize && pod && !isAutoscaled)
    return {
      ...row,
      message: `No count of this size survives the loss of a node, because of the pod ${qualifiedName(pod)}. ${describeStranded(reason)}`,
    };

  const smaller =
    sameSize &&
    (yield* trials.cheapest(
      smallerShapes(scope, today).map(bySums),
      (shape) => isAllowed(shape) && isLess(shape, sameSize),
    ));
  const options = compact([sameSize?.nodes !== nodes && sameSize, smaller]).map((shape) =>
    toSaving(shape, today, sizeName),
  );
  if (options.length > 0) return { ...row, options, message: null };
  if (isAutoscaled)
    return { ...row, message: 'The autoscaler sets its count, and no smaller size holds its pods.' };
  return {
    ...row,
    message: sameSize
      ? 'It is as small as it can be.'
      : `It needs more than ${mostNodes} nodes to survive the loss of one by itself.`,
  };
}
