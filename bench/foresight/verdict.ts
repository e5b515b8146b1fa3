/** Compares what a review said with what the referee saw. */
import { differenceBy } from 'es-toolkit';
import type { ReviewData } from '@/lib/api/review';
import type { Prediction } from '@/lib/foresight/prediction';
import { isAlarming } from '@/lib/plan/finding';
import { qualifiedName } from '@/lib/plan/subject';
import type { Case } from './cases/case';
import { eventsOf, type Events } from './referee/events';
import type { Outcome } from './referee/outcome';

export type Said = Pick<ReviewData, 'effects' | 'foresight'>;

export interface Warning {
  kind: string;
  /** The budgets, workloads, claims or pods that it names, and of how many it came true. */
  named: string[];
  confirmed: number;
}

export interface Verdict {
  machineErrors: string[];
  happened: Events;
  /** `excused` when the review warned that it does not know the size of the new machines. */
  unannounced: { kind: string; name: string; excused: boolean }[];
  warnings: Warning[];
  unchecked: string[];
}

/** The event that a kind of prediction announces, where the two names differ. */
const EVENT_OF: Record<string, string | undefined> = {
  'drain-timeout': 'stall',
  freed: 'machine-goes',
  paused: 'held',
  preflight: 'held',
  'under-way/deletion': 'held',
  'no-new-machines': 'held',
  'no-replacement': 'held',
};

/** A loss is checked pod by pod, although its subjects are workloads. */
function namesIn({ kind, subjects, params }: Prediction): string[] {
  const ofPods = kind === 'deleted' || kind === 'not-recreated' || kind === 'local-data';
  return (ofPods ? params.pods : subjects).map((subject) =>
    EVENT_OF[kind] === 'held' || kind === 'on-delete' || EVENT_OF[kind] === 'machine-goes'
      ? subject.name
      : qualifiedName(subject),
  );
}

function machineErrors(group: string, { effects }: Said, outcome: Outcome, isFirst: boolean): string[] {
  const effect = effects.find((each) => each.group === group);
  const [before = [], after = [], held = []] = [outcome.before, outcome.after, outcome.held?.seen].map(
    (seen) => seen?.machines.filter((machine) => machine.group === group) ?? [],
  );
  // A deletion that the referee had to free is not the change's doing.
  const freed = before.filter(({ name, deleting }) => deleting && held.some((each) => each.name === name));
  const went = differenceBy(before, [...after, ...freed], ({ name }) => name)
    .map(({ name }) => name)
    .sort();
  const created = differenceBy(after, before, ({ name }) => name).length;
  const { added = 0, removed = 0, replaced = 0, madeAlready = 0, certain = true, pace } = effect ?? {};
  const going = effect?.going.map(({ name }) => name).sort() ?? [];
  const pairs: [string, unknown, unknown][] = [
    ['created', added + replaced - madeAlready, created],
    ['destroyed', removed + replaced, went.length],
    ['going', (certain ? going : going.filter((name) => went.includes(name))).join(), went.join()],
  ];
  const { mostExisting, fewestAvailable } = outcome;
  return [
    ...pairs
      .filter(([, said, seen]) => said !== seen)
      .map(([what, said, seen]) => `${what}: said ${said}, saw ${seen}`),
    ...(isFirst && pace && mostExisting > pace.mostExisting
      ? [`said at most ${pace.mostExisting} at once, saw ${mostExisting}`]
      : []),
    ...(isFirst && pace && fewestAvailable < pace.fewestAvailable
      ? [`said at least ${pace.fewestAvailable} available, saw ${fewestAvailable}`]
      : []),
  ].map((error) => `${group} ${error}`);
}

export function verdictOf({ name, groups }: Case, said: Said, outcome: Outcome): Verdict {
  const { predictions, unchecked } = said.foresight;
  const { due, seen } = eventsOf(outcome, name);
  // Machines that stay outdated are told by the counts.
  seen['on-delete'] = groups
    .map((group) => group.name)
    .filter((group) =>
      outcome.after.machines.some(
        (machine) => machine.group === group && !seen['machine-goes']?.includes(machine.name),
      ),
    );
  const eventOf = ({ kind }: Prediction): string => EVENT_OF[kind] ?? kind;
  const alarms = predictions.filter(isAlarming);
  const announced = (event: string): string[] =>
    alarms.flatMap((each) => (eventOf(each) === event ? namesIn(each) : []));
  // A workload that is said to be stranded already is not said again to be unable to return.
  const isSaid = (event: string, subject: string): boolean =>
    announced(event).includes(subject) ||
    (event === 'cannot-return' && announced('stranded').includes(subject));
  const sizeIsUnknown = unchecked.some(({ kind }) => kind === 'room-on-new-nodes');
  return {
    machineErrors: groups.flatMap((group, index) => machineErrors(group.name, said, outcome, index === 0)),
    happened: due,
    unannounced: Object.entries(due).flatMap(([kind, subjects]) =>
      [...new Set(subjects)].flatMap((subject) =>
        isSaid(kind, subject)
          ? []
          : { kind, name: subject, excused: sizeIsUnknown && kind !== 'volume-lost' },
      ),
    ),
    warnings: alarms
      .filter(({ kind }) => kind !== 'unchecked')
      .map((prediction) => {
        const named = namesIn(prediction);
        return {
          kind: prediction.kind,
          named,
          confirmed: named.filter((each) => seen[eventOf(prediction)]?.includes(each)).length,
        };
      }),
    unchecked: unchecked.map(({ kind }) => kind),
  };
}
