/** The cluster at the start of a rehearsal: nodes as the plan alters them, and the pods that must find a place. */
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Reboot } from '@/lib/changes/plan';
import { groupBy, oncePer } from '@/lib/collections';
import { whyItStays } from '@/lib/drain/filters';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { ruleMisfits, type Host } from '@/lib/scheduling/fit';
import { loadOf } from '@/lib/scheduling/load';
import { altered } from './alterations';
import type { GroupShift } from './groups';
import { isRunning, type Mover } from './movers';
import { nodeMaker, type NodeMaker } from './new-node';
import { needFinder, type Need, type Seat } from './seating';
import type { Lane, Transition } from './transition';
import type { WorkloadView } from './view';

/** A pod in search of a node. One that was Pending before the change has no `mover`. */
export interface Seeker {
  need: Need;
  mover?: Mover;
}

export interface Source extends Omit<NodeMaker, 'make'> {
  group: string;
  /** A new node, with the DaemonSet and static pods that it starts with. */
  seat(index: number): Seat;
  /** How many more nodes the autoscaler may add. */
  headroom: number;
}

export interface Stage {
  seats: Seat[];
  /** Where Cluster API has the choice, these keep the fullest nodes only. */
  lanes: (Lane & { source?: Source })[];
  /** The pods that each node loses when it leaves. */
  residents: Map<string | undefined, Seeker[]>;
  /** Pods that are off their nodes from the start. */
  homeless: Seeker[];
  barred: Seeker[];
  /** Groups that autoscale and are below their maximum. */
  elastic: Source[];
  autoscalerRuns?: boolean;
}

function sourceOf(
  shift: GroupShift,
  view: WorkloadView,
  nodes: Map<string, WorkloadView['nodes'][number]>,
): Source | undefined {
  const { after, name, machines } = shift;
  if (!after) return undefined;
  const { make, ...maker } = nodeMaker(shift, after, nodes);
  const model = machines.find(({ nodeName }) => nodeName)?.nodeName;
  const statics = (model ? view.podsOn(model) : []).filter(({ mirror }) => mirror);
  return {
    ...maker,
    group: name,
    headroom: (autoscalingOf(after.group)?.max ?? 0) - (desiredOf(after.group) ?? 0),
    seat(index) {
      const host = make(index);
      const daemons = view.daemons.filter(({ demands }) => ruleMisfits(demands, host).length === 0);
      return { host, load: loadOf([...daemons, ...statics].map(({ demands }) => demands)), closed: false };
    },
  };
}

/** The same nodes again, with the pods that a drain leaves on them. */
function returningNodes({ pool, nodes }: Reboot, view: WorkloadView, known: Map<string, Host>): Source {
  const seat = (index: number): Seat => {
    const { name = '', allocatable = {} } = nodes[index] ?? {};
    const old = known.get(name);
    const host = {
      labels: {},
      taints: [],
      cordoned: false,
      ...old,
      name: `${name} after its reboot`,
      allocatable,
    };
    return {
      host,
      load: loadOf(
        view
          .podsOn(name)
          .filter(whyItStays)
          .map(({ demands }) => demands),
      ),
      closed: !old,
    };
  };
  return { group: pool, headroom: 0, sized: true, foreignLabels: [], seat };
}

function fullestOf(lane: Lane, seats: Map<string | undefined, Seat>): Lane {
  if (lane.leaving === lane.exits.length) return lane;
  const share = (node?: string): number => {
    const { host, load } = seats.get(node) ?? {};
    return Math.max(
      ...['cpu', 'memory'].map((name) => (load?.requested[name] ?? 0) / (host?.allocatable[name] || 1)),
    );
  };
  return {
    ...lane,
    exits: lane.exits.toSorted((a, b) => share(b.node) - share(a.node)).slice(0, lane.leaving),
  };
}

/** A rehearsal adds only to copies, so a load serves every review until the node's pods change. */
const heldBy = oncePer((pods: Pod[]) =>
  loadOf(pods.filter((pod) => !isFinished(pod) && !pod.deleting).map(({ demands }) => demands)),
);

export function stageOf(transition: Transition, view: WorkloadView, movers: Mover[]): Stage {
  const { shifts, lanes, alterations } = transition;
  const needOf = needFinder();
  const seekers = movers.map((mover) => ({ mover, need: needOf(mover.pod.demands) }));
  const homeless = seekers.filter(({ mover }) => mover.fate === 'deleted' && !mover.exit);
  const gone = new Set(homeless.map(({ mover }) => mover.pod));
  const thinned = new Set([...gone].map(({ node }) => node));
  const staying = (node: string): Pod[] =>
    thinned.has(node) ? view.podsOn(node).filter((pod) => !gone.has(pod)) : view.podsOn(node);
  const departing = new Set(shifts.flatMap(({ deleting }) => deleting.map(({ nodeName }) => nodeName)));
  const seats = view.nodes.map((node): Seat => {
    const alteration = alterations.get(node.name);
    const host = alteration ? altered(node, alteration) : node;
    return { host, load: heldBy(staying(node.name)), closed: departing.has(node.name) };
  });

  const nodes = new Map(view.nodes.map((node) => [node.name, node]));
  const byName = new Map<string | undefined, Seat>(seats.map((seat) => [seat.host.name, seat]));
  const growing = shifts.filter(({ effect, after }) => effect || (after && autoscalingOf(after.group)));
  const sources = new Map(growing.map((shift) => [shift, sourceOf(shift, view, nodes)]));
  // Pods that wait already take the room on new nodes like any other.
  const pending = view.podsOn('').filter((pod) => isRunning(pod) && !pod.demands.unchecked);
  return {
    seats,
    lanes: lanes.map((lane) => ({
      ...fullestOf(lane, byName),
      source: lane.reboot ? returningNodes(lane.reboot, view, nodes) : lane.shift && sources.get(lane.shift),
    })),
    residents: groupBy(
      seekers.filter(({ mover }) => mover.exit),
      ({ mover }) => mover.exit?.node,
    ),
    homeless: [...pending.map(({ demands }) => ({ need: needOf(demands) })), ...homeless],
    barred: seekers.filter(({ mover }) => mover.fate === 'barred' && !mover.cause),
    elastic: [...sources.values()].flatMap((source) => (source && source.headroom > 0 ? source : [])),
    autoscalerRuns: view.autoscalerRuns,
  };
}
