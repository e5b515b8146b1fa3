/** What will keep a change from starting. */
import { dequal as equal } from 'dequal';
import { pauseOf } from '@/lib/capi/pause';
import { controlPlanePreflight, workerPreflight } from '@/lib/capi/preflight';
import { rollingFields } from '@/lib/capi/rollout';
import { SETTINGS } from '@/lib/capi/settings';
import { groupBy } from '@/lib/collections';
import { describeOutdated, HOLDS } from '@/lib/impact/sentences';
import { count, nameList } from '@/lib/text';
import { groupAlteration } from './alterations';
import type { GroupShift } from './groups';
import { few } from './phrases';
import { predict, type Prediction, type PredictionKind } from './prediction';

type Hold = (shift: GroupShift) => string | undefined;

const paused: Hold = (shift) => {
  const heldBy = (groupAlteration(shift) && shift.standstill) || shift.effect?.heldBy;
  return heldBy && HOLDS[heldBy];
};

const preflight: Hold = ({ after, effect, machines }) => {
  if (!after || !effect || after.group.role === 'pool') return undefined;
  const makes = effect.added + effect.replaced > 0;
  const leaves = (uid: string): boolean => !makes && effect.going.some((each) => each.uid === uid);
  const failures =
    after.group.role === 'control-plane'
      ? controlPlanePreflight(machines.filter(({ uid }) => !leaves(uid)))
      : makes
        ? workerPreflight(after)
        : [];
  return failures.length > 0 ? `A preflight check holds it up: ${nameList(failures)}.` : undefined;
};

const underWay: Hold = ({ before, after, effect, machines, deleting }) => {
  if (!before || !effect || pauseOf(before.group)) return undefined;
  if (deleting.length > 0 && effect.added + effect.replaced > 0)
    return `Still being deleted, and counted until gone, so new machines may wait: ${few(deleting.map(({ name }) => name))}.`;
  // A roll back ends the rollout for the machines that it keeps.
  const redirects = after && !equal(rollingFields(before), rollingFields(after));
  const stays = (uid: string): boolean => !!redirects && !effect.going.some((each) => each.uid === uid);
  const outdated = machines.filter((machine) => machine.outdated && !stays(machine.uid)).length;
  if (outdated === 0 || SETTINGS.strategy.read(before) === 'OnDelete') return undefined;
  return `A rollout is still under way, with ${count(outdated, 'machine')} to go. This change joins it, and whatever holds it up holds this up too.`;
};

const onDelete: Hold = ({ effect }) => (effect?.outdated ? describeOutdated(effect) : undefined);

const HOLD_KINDS: [PredictionKind, Hold][] = [
  ['paused', paused],
  ['preflight', preflight],
  ['under-way', underWay],
  ['on-delete', onDelete],
];

/** Groups with the same obstacle share a sentence, which names them when the change is to several. */
export function holdPredictions(shifts: GroupShift[]): Prediction[] {
  const several = shifts.filter(({ effect }) => effect).length > 1;
  return HOLD_KINDS.flatMap(([kind, hold]) =>
    [...groupBy(shifts, hold)].flatMap(([message, held]) => {
      const subjects = held.map(({ name }) => name);
      return message
        ? predict(kind, 'warning', several ? `${few(subjects)}: ${message}` : message, { subjects })
        : [];
    }),
  );
}
