/**
 * The sudden loss of some nodes. Their Node objects stay, with the taints of an unreachable node, so they still count as
 * domains of a topology spread. Their pods are gone, and are made again where a controller does that.
 */
import { partition } from 'es-toolkit';
import { groupBy, oncePer } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import type { Demands } from '@/lib/kube/demands';
import { whyItStays } from '@/lib/kube/drain-filters';
import type { Pod } from '@/lib/kube/pod';
import type { Taint } from '@/lib/kube/taints';
import { secondsUntilDeleted } from '@/lib/kube/tolerations';
import { whyNoNodeFits, type NoFitReason } from '@/lib/scheduling/no-fit';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import { SMALL_CLUSTER, type Scheduler } from '@/lib/scheduling/scheduler';
import { Headroom } from './headroom';
import { MOST_STRANDED, Placing, type Rules } from './placing';

const UNREACHABLE: Taint[] = [
  { key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' },
  { key: 'node.kubernetes.io/unreachable', effect: 'NoExecute' },
];

/** `never-evicted` tolerates an unreachable node without a time limit. */
export type StrandedReason = NoFitReason | { kind: 'no-controller' } | { kind: 'never-evicted' };

export interface StrandedPods {
  /** Of one controller. */
  pods: Pod[];
  reason?: StrandedReason;
}

export const movablePodsOn = oncePer(({ pods }: NodeInfo) =>
  (pods as Pod[]).filter((pod) => !pod.deleting && !whyItStays(pod)),
);

const staysForEver = oncePer(
  (demands: Demands) => secondsUntilDeleted(UNREACHABLE.slice(1), demands.tolerations) === Infinity,
);

const fatesOn = oncePer((node: NodeInfo) => {
  const [owned, bare] = partition(movablePodsOn(node), ({ owner }) => !!owner);
  const [staying, moving] = partition(owned, ({ demands }) => staysForEver(demands));
  return { bare, staying, moving };
});

/** In a large cluster, the reason comes from this many of the nodes that the pod asks for. */
const NODES_FOR_A_REASON = 300;

function whyWaiting(pod: Pod, scheduler: Scheduler, lost: Set<string>): NoFitReason {
  const { nodes } = scheduler.state;
  const asked: NodeInfo[] = [];
  if (nodes.size > NODES_FOR_A_REASON)
    for (const node of scheduler.candidates(pod)) if (asked.push(node) >= NODES_FOR_A_REASON) break;
  const left = (each: Iterable<NodeInfo>): NodeInfo[] => [...each].filter(({ host }) => !lost.has(host.name));
  const askedAndLeft = left(asked);
  const compared = askedAndLeft.length > 0 ? askedAndLeft : left(nodes.values());
  return whyNoNodeFits(compared.map(scheduler.filterFor(pod).misfits));
}

export interface Outcome {
  stranded: StrandedPods[];
  /** False when the search ended early, so that more pods may be stranded. */
  isComplete: boolean;
}

function* byController(pods: Pod[], reasonOf: (pod: Pod) => StrandedReason): Steps<StrandedPods[]> {
  const found: StrandedPods[] = [];
  for (const own of groupBy(pods, ({ owner, uid }) => owner?.uid ?? uid).values())
    yield void found.push({
      pods: own,
      reason: own[0] && found.length < MOST_STRANDED ? reasonOf(own[0]) : undefined,
    });
  return found;
}

export class Losses {
  private looks = 0;
  private readonly headroom: Headroom;

  constructor(private readonly scheduler: Scheduler) {
    this.headroom = new Headroom(scheduler.state);
  }

  /** In looks at a node. */
  get work(): number {
    return this.looks + this.headroom.work;
  }

  /** The pods that do not run again. It leaves the state as it was. */
  *lose(names: string[], rules: Rules): Steps<Outcome> {
    const { nodes } = this.scheduler.state;
    const lost = names.flatMap((name) => nodes.get(name) ?? []);
    const fates: ReturnType<typeof fatesOn>[] = [];
    for (const node of lost) yield void fates.push(fatesOn(node));
    const moving = fates.map((each) => each.moving);
    const doubtful = yield* this.headroom.doubtful(moving, lost);
    // In a small cluster, the pods that are sure of a node may still take the last room that another could use.
    const placed = nodes.size > SMALL_CLUSTER ? doubtful : moving.flat();
    const { stranded, victims, isComplete } =
      doubtful.length > 0
        ? yield* this.reschedule(lost, placed, rules)
        : { stranded: [], victims: [], isComplete: true };
    const staying = fates.flatMap((each) => each.staying);
    const bare = [...fates.flatMap((each) => each.bare), ...victims.filter(({ owner }) => !owner)];
    return {
      stranded: [
        ...stranded,
        ...(yield* byController(staying, () => ({ kind: 'never-evicted' }))),
        ...(yield* byController(bare, () => ({ kind: 'no-controller' }))),
      ],
      isComplete,
    };
  }

  private *reschedule(lost: NodeInfo[], pods: Pod[], rules: Rules): Steps<Outcome & { victims: Pod[] }> {
    // A fork costs a step for each node, which is too much for each node of a large cluster.
    const inPlace =
      this.scheduler.state.nodes.size > SMALL_CLUSTER &&
      lost.length === 1 &&
      !pods.some(({ claims }) => claims?.some(({ template }) => template));
    const scheduler = inPlace ? this.scheduler : this.scheduler.fork();
    const { state } = scheduler;
    const { looks } = state;
    for (const { host } of lost)
      yield state.addNode({ ...host, taints: [...host.taints, ...UNREACHABLE], allocatable: { pods: 0 } });
    const placing = new Placing(scheduler, rules);
    const unplaced = yield* placing.placeAll(pods);

    const names = new Set(lost.map(({ host }) => host.name));
    const stranded = yield* byController(unplaced, (pod) => whyWaiting(pod, scheduler, names));
    this.looks += state.looks - looks;
    if (inPlace) {
      placing.undo();
      for (const node of lost) state.restoreNode(node);
    }
    return { stranded, victims: placing.victims, isComplete: !placing.hasGivenUp };
  }
}
