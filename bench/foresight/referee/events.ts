/** From what the referee saw, the events that a review should have announced. */
import { differenceBy, mergeWith, uniq } from 'es-toolkit';
import type { Observation, Outcome, SeenPod } from './outcome';

/** For each kind of event, the budgets, workloads, pods or claims that it happened to. */
export type Events = Record<string, string[]>;

const isDaemon = ({ controller }: SeenPod): boolean => controller === 'DaemonSet';
const placed = ({ pods, nodes }: Observation): SeenPod[] =>
  pods.filter(({ node }) => node && nodes.includes(node));
const workloadsOf = (pods: SeenPod[]): string[] => uniq(pods.map(({ workload }) => workload));
const namesOf = (objects: { name: string }[]): string[] => objects.map(({ name }) => name);

/** The workloads that have fewer pods on nodes than they had. */
function diminished(from: Observation, to: Observation, counts: (pod: SeenPod) => boolean): string[] {
  const amount = (seen: Observation, name: string): number =>
    placed(seen).filter(({ workload }) => workload === name).length;
  return workloadsOf(placed(from).filter(counts)).filter((name) => amount(to, name) < amount(from, name));
}

const strandedBetween = (from: Observation, to: Observation): string[] =>
  diminished(from, to, (pod) => !!pod.controller && !isDaemon(pod));

function eventsUntil(seen: Observation, stalls: Outcome['stalls'], { before, disruptions }: Outcome): Events {
  const gone = differenceBy(placed(before), placed(seen), ({ uid }) => uid);
  // A DaemonSet's pod that goes with its node is no news.
  const lost = gone.filter((pod) => !isDaemon(pod) || seen.nodes.includes(pod.node ?? ''));
  const by = (...reasons: (string | undefined)[]): SeenPod[] =>
    lost.filter(({ uid }) => reasons.includes(disruptions[uid]));
  const own = lost.filter(({ uid }) => disruptions[uid] !== 'Lifted');
  return {
    stall: stalls.flatMap(({ subjects }) => subjects),
    stranded: strandedBetween(before, seen),
    'volume-lost': namesOf(before.localClaims.filter(({ node }) => !seen.nodes.includes(node))),
    deleted: namesOf(by(undefined, 'DeletionByTaintManager', 'DeletionByPodGC')),
    preempted: workloadsOf(by('PreemptionByScheduler')),
    'not-recreated': namesOf(own.filter(({ controller }) => !controller)),
    'local-data': namesOf(own.filter(({ emptyDir }) => emptyDir)),
  };
}

const merged = (...all: Events[]): Events =>
  all.reduce((sum, each) => mergeWith(sum, each, (a: string[] = [], b: string[]) => uniq([...a, ...b])), {});

/** Whether the change needed what was stuck before it to be lifted: machines came or went that otherwise did not. */
function wasHeldUp({ before, held, after }: Outcome): boolean {
  if (!held) return false;
  const working = ({ machines }: Observation): string[] =>
    namesOf(machines.filter(({ available }) => available));
  const wasThere = (name: string): boolean => before.machines.some((machine) => machine.name === name);
  return (
    working(after).some((name) => !wasThere(name) && !working(held.seen).includes(name)) ||
    working(held.seen).some((name) => !working(after).includes(name))
  );
}

/**
 * `due` must have been announced. `seen` may have been: it also has what passed with a stall, and what followed once
 * the referee had lifted what was stuck before the change.
 */
export function eventsOf(outcome: Outcome, group: string): { due: Events; seen: Events } {
  const { before, stalls, held, after, restarted } = outcome;
  const due = {
    ...eventsUntil(held?.seen ?? after, stalls.slice(0, held?.stalls), outcome),
    held: wasHeldUp(outcome) ? [group] : [],
    'cannot-return': restarted ? diminished(after, restarted, () => true) : [],
  };
  const gone = differenceBy(placed(before), placed(after), ({ uid }) => uid);
  const spared = workloadsOf(differenceBy(placed(before), gone, ({ uid }) => uid));
  const besides = {
    stranded: stalls.flatMap(({ seen }) => strandedBetween(before, seen)),
    // That every replica went says nothing of when, so an outage can be refuted but not found.
    outage: workloadsOf(gone).filter((workload) => !spared.includes(workload)),
    preempted: outcome.preempted,
    'not-recreated': namesOf(gone.filter(({ controller }) => !controller)),
    'local-data': namesOf(gone.filter(({ emptyDir }) => emptyDir)),
    'daemon-set-leaves': workloadsOf(gone.filter(isDaemon)),
    'machine-goes': namesOf(differenceBy(before.machines, after.machines, ({ name }) => name)),
  };
  return { due, seen: merged(due, eventsUntil(after, stalls, outcome), besides) };
}
