/**
 * The sudden loss of some nodes. Their Node objects stay, with the taints of an unreachable node, so they still count as
 * domains of a topology spread. Their pods are gone, and are made again where a controller does that.
 */
import { partition } from 'es-toolkit';
import { groupBy, oncePer } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import { SMALL_CLUSTER } from '@/lib/foresight/simulation/node-finder';
import type { Demands } from '@/lib/kube/demands';
import { whyItStays } from '@/lib/kube/drain-filters';
import type { Pod } from '@/lib/kube/pod';
import type { Taint } from '@/lib/kube/taints';
import { secondsUntilDeleted } from '@/lib/kube/tolerations';
import { whyNoNodeFits, type NoFitReason } from '@/lib/scheduling/no-fit';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import type { Scheduler } from '@/lib/scheduling/scheduler';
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
  *lose(names: string[], rules: Rules): Steps<StrandedPods[]> {
    const { nodes } = this.scheduler.state;
    const lost = names.flatMap((name) => nodes.get(name) ?? []);
    const [owned, bare] = partition(lost.flatMap(movablePodsOn), ({ owner }) => !!owner);
    const [staying, moving] = partition(owned, ({ demands }) => staysForEver(demands));
    // A fork costs a step for each node, which is too much for each node of a large cluster.
    const inPlace =
      nodes.size > SMALL_CLUSTER &&
      lost.length === 1 &&
      !moving.some(({ claims }) => claims?.some(({ template }) => template));
    yield;
    const doubtful = this.headroom.doubtful(moving, lost);
    yield;
    // In a small cluster, the pods that are sure of a node may still take the last room that another could use.
    const placed = nodes.size > SMALL_CLUSTER ? doubtful : moving;
    const { waiting, victims } =
      doubtful.length > 0
        ? yield* this.reschedule(lost, placed, rules, inPlace)
        : { waiting: [], victims: [] };
    return [
      ...waiting,
      ...(yield* byController(staying, () => ({ kind: 'never-evicted' }))),
      ...(yield* byController([...bare, ...victims.filter(({ owner }) => !owner)], () => ({
        kind: 'no-controller',
      }))),
    ];
  }

  private *reschedule(
    lost: NodeInfo[],
    pods: Pod[],
    rules: Rules,
    inPlace: boolean,
  ): Steps<{ waiting: StrandedPods[]; victims: Pod[] }> {
    const scheduler = inPlace ? this.scheduler : this.scheduler.fork();
    const { state } = scheduler;
    const { looks } = state;
    for (const { host } of lost)
      yield state.addNode({ ...host, taints: [...host.taints, ...UNREACHABLE], allocatable: { pods: 0 } });
    const placing = new Placing(scheduler, rules);
    const unplaced = yield* placing.placeAll(pods);

    const names = new Set(lost.map(({ host }) => host.name));
    const waiting = yield* byController(unplaced, (pod) =>
      whyNoNodeFits(
        [...scheduler.verdict(pod).misfits].flatMap(([node, misfits]) => (names.has(node) ? [] : [misfits])),
      ),
    );
    this.looks += state.looks - looks;
    if (inPlace) {
      placing.undo();
      for (const node of lost) state.restoreNode(node);
    }
    return { waiting, victims: placing.victims };
  }
}
