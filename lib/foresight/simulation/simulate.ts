/** Simulates a transition several times, since much of its course is left to chance. */
import type { Steps } from '@/lib/base/steps';
import { MOST_SIMULATIONS, type InitialState } from './initial-state';
import { Simulation, type SimulationResult } from './simulation';
import { waitingAnyway } from './waiting-anyway';

/** In looks at a node. Replacing 100 of 5,000 nodes takes about a twentieth of them. */
const WORK_LIMIT = 4_000_000;
/** Further simulations are for where they are cheap: another is begun only if it is likely to end within this. */
const WORK_FOR_REPEATS = 250_000;

export interface Simulations {
  /** Empty when even one simulation is too much work. */
  results: SimulationResult[];
  /** Whether every choice of machines that Cluster API has was played. */
  coversChoices: boolean;
  /** Whether what happened in all of them can be said to be certain. */
  conclusive: boolean;
}

const meetsTrouble = ({ stranded, held, preempted }: SimulationResult): boolean =>
  stranded.length + held.length + preempted.length > 0;

function* runWithin(simulation: Simulation, limit: number): Steps<SimulationResult | undefined> {
  const steps = simulation.run();
  while (simulation.work <= limit) {
    const step = steps.next();
    if (step.done) return step.value;
    yield;
  }
  return undefined;
}

export function* simulate(initial: InitialState): Steps<Simulations> {
  const waiting = yield* waitingAnyway(initial);
  const results: SimulationResult[] = [];
  for (let work = 0; results.length < MOST_SIMULATIONS;) {
    const simulation = new Simulation(initial, waiting, results.length);
    const result = yield* runWithin(simulation, WORK_LIMIT - work);
    if (!result) break;
    results.push(result);
    work += simulation.work;
    const needsSecondOpinion = results.length === 1 && meetsTrouble(result);
    if (work + simulation.work > WORK_FOR_REPEATS && !needsSecondOpinion) break;
  }
  const open = initial.sequences.filter(({ leaving, exits }) => leaving < exits.length);
  const coversChoices =
    open.length < 2 && open.every(({ choices, complete }) => complete && choices.length <= results.length);
  return { results, coversChoices, conclusive: coversChoices && results.length > 1 };
}
