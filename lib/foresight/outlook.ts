/** Rehearses a transition several times, since the order in which pods meet the scheduler is a matter of luck. */
import { Rehearsal, type Luck, type Outcome } from './rehearsal';
import { Effort, OutOfEffort } from './seating';
import type { Seeker, Stage } from './stage';

/** Looks at a node. A rollout of 5,000 nodes with 150,000 pods takes about half of them. */
const MOST_EFFORT = 6_000_000;
/** Further rehearsals are for where they are cheap. */
const EFFORT_FOR_MORE = 300_000;
const SHUFFLES = 20;
/** How far the scores that are not worked out can tip a choice, against 1 for a whole node's room. */
const WHIM = 0.3;
const BYTES_PER_CORE = 4 * 2 ** 30;

function bySize(direction: number): Luck {
  const size = ({ need }: Seeker): number =>
    (need.demands.requests.cpu ?? 0) + (need.demands.requests.memory ?? 0) / BYTES_PER_CORE;
  return { order: (seekers) => seekers.toSorted((a, b) => direction * (size(a) - size(b))), whim: () => 0 };
}

/** Seeded, so that apply finds the warnings that the review showed. */
function shuffled(seed: number): Luck {
  let state = seed * 2_654_435_761;
  const random = (): number => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  return {
    order: (seekers) =>
      seekers
        .map((seeker) => ({ seeker, rank: random() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ seeker }) => seeker),
    whim: () => random() * WHIM,
  };
}

/** Empty when even one rehearsal is too much work. */
export function rehearse(stage: Stage): Outcome[] {
  const effort = new Effort(MOST_EFFORT);
  const lucks = [
    bySize(1),
    bySize(-1),
    ...Array.from({ length: SHUFFLES }, (_, index) => shuffled(index + 1)),
  ];
  const outcomes: Outcome[] = [];
  try {
    for (const luck of lucks) {
      outcomes.push(new Rehearsal(stage, luck, effort).run());
      if (MOST_EFFORT - effort.left > EFFORT_FOR_MORE) break;
    }
  } catch (error) {
    if (!(error instanceof OutOfEffort)) throw error;
  }
  return outcomes;
}
