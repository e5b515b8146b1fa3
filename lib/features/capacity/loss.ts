/**
 * The sudden loss of some nodes. Their Node objects stay, with the taints of an unreachable node, so they still count as
 * domains of a topology spread. Their pods are gone, and are made again where a controller does that.
 */
import { partition } from 'es-toolkit';
import { groupBy, remembered } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import { SMALL_CLUSTER } from '@/lib/foresight/simulation/node-finder';
import { whyItStays } from '@/lib/kube/drain-filters';
import type { Pod } from '@/lib/kube/pod';
import type { Taint } from '@/lib/kube/taints';
import { secondsUntilDeleted } from '@/lib/kube/tolerations';
import { whyNoNodeFits, type NoFitReason } from '@/lib/scheduling/no-fit';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import type { Scheduler } from '@/lib/scheduling/scheduler';
import { likenessOf, MOST_STRANDED, Placing, type Rules } from './placing';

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

export const movablePodsOn = ({ pods }: NodeInfo): Pod[] =>
  (pods as Pod[]).filter((pod) => !pod.deleting && !whyItStays(pod));

const isNeverEvicted = ({ demands }: Pod): boolean =>
  secondsUntilDeleted(UNREACHABLE.slice(1), demands.tolerations) === Infinity;

function isSelfContained({ claims, demands }: Pod): boolean {
  return !claims && !demands.spread && !demands.podAffinity && !demands.podAntiAffinity;
}

function byController(pods: Pod[], reasonOf: (pod: Pod) => StrandedReason): StrandedPods[] {
  return [...groupBy(pods, ({ owner, uid }) => owner?.uid ?? uid).values()].map((own, rank) => ({
    pods: own,
    reason: own[0] && rank < MOST_STRANDED ? reasonOf(own[0]) : undefined,
  }));
}

export class Losses {
  /** In looks at a node. */
  work = 0;
  /** By likeness, on at least how many nodes a pod has room today. */
  private readonly room = new Map<string, { nodes: number; isAll: boolean }>();

  constructor(private readonly scheduler: Scheduler) {}

  /** The pods that do not run again. It leaves the state as it was. */
  *lose(names: string[], rules: Rules): Steps<StrandedPods[]> {
    const { nodes } = this.scheduler.state;
    const lost = names.flatMap((name) => nodes.get(name) ?? []);
    const [owned, bare] = partition(lost.flatMap(movablePodsOn), ({ owner }) => !!owner);
    const [staying, moving] = partition(owned, isNeverEvicted);
    // A fork costs a step for each node, which is too much for each node of a large cluster.
    const inPlace =
      nodes.size > SMALL_CLUSTER &&
      lost.length === 1 &&
      !moving.some(({ claims }) => claims?.some(({ template }) => template));
    const doubtful = inPlace ? moving.filter((pod) => !this.hasRoomOn(moving.length + 1, pod)) : moving;
    const { waiting, victims } =
      doubtful.length > 0
        ? yield* this.reschedule(lost, doubtful, rules, inPlace)
        : { waiting: [], victims: [] };
    return [
      ...waiting,
      ...byController(staying, () => ({ kind: 'never-evicted' })),
      ...byController([...bare, ...victims.filter(({ owner }) => !owner)], () => ({ kind: 'no-controller' })),
    ];
  }

  /** Each other pod that moves takes one node from it at most, so with more nodes than pods it is sure of one. */
  private hasRoomOn(nodes: number, pod: Pod): boolean {
    if (!isSelfContained(pod)) return false;
    const known = remembered(this.room, likenessOf(pod), () => ({ nodes: 0, isAll: false }));
    if (known.nodes < nodes && !known.isAll) {
      const { state } = this.scheduler;
      const { looks } = state;
      known.nodes = this.scheduler.feasibleNodes(pod, nodes).length;
      known.isAll = known.nodes < nodes;
      this.work += state.looks - looks;
    }
    return known.nodes >= nodes;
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
    const waiting = byController(unplaced, (pod) =>
      whyNoNodeFits(
        [...scheduler.verdict(pod).misfits].flatMap(([node, misfits]) => (names.has(node) ? [] : [misfits])),
      ),
    );
    this.work += state.looks - looks;
    if (inPlace) {
      placing.undo();
      for (const node of lost) state.restoreNode(node);
    }
    return { waiting, victims: placing.victims };
  }
}
