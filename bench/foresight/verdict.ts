/** Compares what a review said with what the referee saw. */
import type { Review } from '@/lib/changes/review';
import { distinct } from '@/lib/collections';
import type { Pod } from '@/sandbox/kube/core';
import { controllerOf } from '@/sandbox/kube/object';
import type { Events, Sight } from './referee';

export interface Warning {
  kind: string;
  message: string;
  /** How many budgets, workloads or pods it names, and of how many it came true. */
  named: number;
  confirmed: number;
}

export interface Verdict {
  machineErrors: string[];
  /** The review named only the machines among which Cluster API chooses. */
  unnamed: boolean;
  stalled: boolean;
  stranded: boolean;
  unannounced: string[];
  warnings: Warning[];
}

const appOf = ({ metadata }: Pod): string => `${metadata.namespace}/${metadata.labels?.app}`;
const idOf = ({ metadata }: Pod): string => `${metadata.namespace}/${metadata.name}`;

const isDaemon = (pod: Pod): boolean => controllerOf(pod)?.kind === 'DaemonSet';
const placed = ({ pods }: Sight): Pod[] => pods.filter(({ spec }) => spec.nodeName);

function without<T extends { metadata: { uid?: string } }>(items: T[], others: T[]): T[] {
  return items.filter((item) => !others.some(({ metadata }) => metadata.uid === item.metadata.uid));
}

const isUnnamed = (effect: Review['effects'][number] | undefined): boolean => effect?.certain === false;

function machineErrors(
  { effects: [effect] }: Review,
  { before, after, mostExisting, fewestAvailable }: Events,
): string[] {
  const [gone, born] = [without(before.machines, after.machines), without(after.machines, before.machines)];
  const replaced = Math.min(gone.length, born.length);
  const going = effect?.going.map(({ name }) => name).sort() ?? [];
  const went = gone.map(({ metadata }) => metadata.name).sort();
  const pairs: [string, unknown, unknown][] = [
    ['added', effect?.added ?? 0, born.length - replaced],
    ['removed', effect?.removed ?? 0, gone.length - replaced],
    ['replaced', effect?.replaced ?? 0, replaced],
    ['going', (isUnnamed(effect) ? going.filter((name) => went.includes(name)) : going).join(), went.join()],
  ];
  const { pace } = effect ?? {};
  return [
    ...pairs
      .filter(([, said, seen]) => said !== seen)
      .map(([what, said, seen]) => `${what}: said ${said}, saw ${seen}`),
    ...(pace && mostExisting > pace.mostExisting ? [`saw ${mostExisting} machines at once`] : []),
    ...(pace && fewestAvailable < pace.fewestAvailable ? [`saw only ${fewestAvailable} available`] : []),
  ];
}

/** The apps of which `counted` pods became more. */
function increased(counted: (sight: Sight) => Pod[], from: Sight, to: Sight): string[] {
  const amount = (sight: Sight, app: string): number =>
    counted(sight).filter((pod) => appOf(pod) === app).length;
  return distinct(counted(to).map(appOf)).filter((app) => amount(to, app) > amount(from, app));
}

function strandedIn({ before, after }: Events): string[] {
  return increased(({ pods }) => pods.filter((pod) => !pod.spec.nodeName && !isDaemon(pod)), before, after);
}

/** For each kind of warning, the subjects of which it came true. */
function happenings(events: Events, restart: Events | undefined): Record<string, string[]> {
  const running = placed(events.before);
  const gone = without(running, events.after.pods);
  const spared = without(running, gone).map(appOf);
  const reborn = events.after.pods.map(appOf);
  const daemons = (sight: Sight): Pod[] => placed(sight).filter(isDaemon);
  const nodeStays = ({ spec }: Pod): boolean =>
    events.after.nodes.some(({ metadata }) => metadata.name === spec.nodeName);
  return {
    stall: events.stalledOn,
    stranded: strandedIn(events),
    deleted: gone
      .filter((pod) => nodeStays(pod) && !events.after.nodes.some(({ spec }) => spec.unschedulable))
      .map(idOf),
    'not-recreated': gone.filter((pod) => !controllerOf(pod) && !reborn.includes(appOf(pod))).map(idOf),
    'local-data': gone
      .filter((pod) => !isDaemon(pod) || nodeStays(pod))
      .filter(({ spec }) => JSON.stringify(spec).includes('"emptyDir"'))
      .map(idOf),
    outage: gone.map(appOf).filter((app) => !spared.includes(app)),
    'cannot-return': restart
      ? [...strandedIn(restart), ...increased(daemons, restart.after, restart.before)]
      : [],
    moves: gone.filter((pod) => controllerOf(pod) && !isDaemon(pod)).map(appOf),
  };
}

/** `restart` is what followed when the pods on nodes changed in place were deleted. */
export function judge(review: Review, events: Events, restart?: Events): Verdict {
  const { predictions } = review.foresight;
  const happened = happenings(events, restart);
  const announced = (kind: string): string[] =>
    predictions.flatMap((each) => (each.kind === kind ? each.subjects : []));
  // That every replica went says nothing of when, so an outage can be refuted but not found.
  const { outage, ...mustBeSaid } = happened;
  // A workload that is said to be stranded already is not said again to be unable to return.
  const isSaid = (kind: string, subject: string): boolean =>
    announced(kind).includes(subject) ||
    (kind === 'cannot-return' && announced('stranded').includes(subject));
  return {
    machineErrors: machineErrors(review, events),
    unnamed: isUnnamed(review.effects[0]),
    stalled: events.stalledOn.length > 0,
    stranded: strandedIn(events).length > 0,
    unannounced: Object.entries(mustBeSaid).flatMap(([kind, subjects]) =>
      distinct(subjects).flatMap((subject) => (isSaid(kind, subject) ? [] : `${kind} ${subject}`)),
    ),
    warnings: predictions
      .filter(({ severity }) => severity === 'danger' || severity === 'warning')
      .map(({ kind, message, subjects }) => ({
        kind,
        message,
        named: subjects.length,
        confirmed: subjects.filter((subject) => happened[kind]?.includes(subject)).length,
      })),
  };
}
