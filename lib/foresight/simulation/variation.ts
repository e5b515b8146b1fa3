/** What Kubernetes and Cluster API leave to chance. Each simulation settles it in another way. */
import type { Pod } from '@/lib/kube/pod';

export interface Variation {
  /** The order in which pods meet the scheduler. */
  orderPods(pods: Pod[]): Pod[];
  /** The order of things that nothing ranks, such as machines that were made in the same second. */
  shuffle<Item>(items: readonly Item[]): Item[];
  /** Whether something that usually takes a while, such as a pod's shutdown or a machine's start, is over at once. */
  isQuick(): boolean;
  /** Whether the next of the machines that were asked for together joins before a pod has been scheduled. */
  arriveTogether(): boolean;
  /** Stands for the scheduler's scores that are not worked out. */
  scoreJitter(): number;
  /** What a node that is being drained gains with a pod that tolerates the cordon, since it has the pod's image. */
  imageLocality: number;
}

/** How far those scores can tip a choice, against 1 for a whole node's room. */
const MAX_SCORE_JITTER = 0.15;
const MAX_IMAGE_LOCALITY = 1;
const BYTES_PER_CORE = 4 * 2 ** 30;

function sizeOf({ demands: { requests } }: Pod): number {
  return (requests.cpu ?? 0) + (requests.memory ?? 0) / BYTES_PER_CORE;
}

/** Small pods first leave the least room for large ones. */
const SMALL_FIRST: Variation = {
  orderPods: (pods) => pods.toSorted((a, b) => sizeOf(a) - sizeOf(b)),
  shuffle: (items) => [...items],
  isQuick: () => false,
  arriveTogether: () => false,
  imageLocality: 0,
  scoreJitter: () => 0,
};

const LARGE_FIRST: Variation = {
  orderPods: (pods) => pods.toSorted((a, b) => sizeOf(b) - sizeOf(a)),
  shuffle: (items) => items.toReversed(),
  isQuick: () => true,
  arriveTogether: () => true,
  imageLocality: MAX_IMAGE_LOCALITY,
  scoreJitter: () => 0,
};

/** Seeded, so that apply finds the warnings that the review showed. */
function randomVariation(seed: number): Variation {
  let state = seed * 2_654_435_761;
  const random = (): number => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const shuffle = <Item>(items: readonly Item[]): Item[] =>
    items
      .map((item) => ({ item, rank: random() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  const haste = random() ** 2;
  return {
    orderPods: shuffle,
    shuffle,
    isQuick: () => random() < haste,
    arriveTogether: () => random() < 0.5,
    imageLocality: (seed % 2) * MAX_IMAGE_LOCALITY,
    scoreJitter: () => random() * MAX_SCORE_JITTER,
  };
}

/** The first has the usual timing, and the second is its opposite in every respect. */
export function variationOf(index: number): Variation {
  return [SMALL_FIRST, LARGE_FIRST][index] ?? randomVariation(index);
}
