/** What will keep a change from starting, or from replacing machines. */
import { groupBy } from '@/lib/base/collections';
import { inPlaceUpdatersOf } from '@/lib/capi/in-place-updates';
import { restartTimeOf } from '@/lib/capi/rollout';
import { subjectFor } from '@/lib/plan/subject';
import { pauseOf } from '@/lib/capi/pause';
import { controlPlanePreflight, workerPreflight } from '@/lib/capi/preflight';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import type { ChangeInRollout } from '@/lib/foresight/kinds';
import { isOutdated } from '@/lib/foresight/machines/due';
import type { GroupEffect } from '@/lib/foresight/machines/machines';
import { changeInPlace } from '@/lib/foresight/node-changes';
import { predict, type Prediction } from '@/lib/foresight/prediction';

/** The prediction has no subjects yet, since several groups may come to share it. */
type Check = (change: GroupChange, amongSeveral: boolean, now: number) => Prediction | undefined;

const paused: Check = (change, amongSeveral) => {
  const hold = (changeInPlace(change) && change.standstill) || change.effect?.heldBy;
  return hold && predict('paused', 'warning', [], { hold, amongSeveral });
};

const preflight: Check = ({ after, effect, machines }, amongSeveral) => {
  if (!after || !effect || after.group.role === 'pool') return undefined;
  const makes = effect.added + effect.replaced > 0;
  if (after.group.role === 'worker' && !makes) return undefined;
  const leaves = (uid: string): boolean => !makes && effect.going.some((each) => each.uid === uid);
  const failures =
    after.group.role === 'worker'
      ? workerPreflight(after)
      : controlPlanePreflight(machines.filter(({ uid }) => !leaves(uid)));
  return failures.length > 0 ? predict('preflight', 'warning', [], { failures, amongSeveral }) : undefined;
};

const noNewMachines: Check = ({ effect }, amongSeveral) => {
  const { obstacle, unreplaced } = effect?.blocked ?? {};
  if (!obstacle || obstacle.kind === 'preflight' || unreplaced) return undefined;
  return predict('no-new-machines', 'warning', [], { obstacle, amongSeveral });
};

function changeInRollout({ group }: Scope, { rolls, replaced }: GroupEffect): ChangeInRollout {
  if (rolls) return 'redirects';
  if (replaced > 0) return 'deletes';
  return group.role === 'control-plane' ? 'waits' : 'scales';
}

const underWay: Check = ({ before, after, effect, machines, deleting }, amongSeveral, now) => {
  if (!before || !after || !effect || pauseOf(before.group)) return undefined;
  const going = new Map(effect.going.map((machine) => [machine.uid, machine]));
  const waiting = deleting.filter(({ uid }) => !going.has(uid)).map(({ name }) => name);
  if (waiting.length > 0 && (effect.added + effect.replaced > 0 || after.group.role === 'control-plane'))
    return predict('under-way/deletion', 'warning', [], { machines: waiting, amongSeveral });
  if (SETTINGS.strategy.read(before) === 'OnDelete' || effect.going.some(({ freed }) => freed))
    return undefined;
  // A roll back ends the rollout for the machines that it keeps.
  const outdated = machines.filter(
    (machine) =>
      machine.outdated && (effect.rolls ? going.has(machine.uid) : isOutdated(after, machine, now)),
  ).length;
  if (outdated === 0) return undefined;
  const change = changeInRollout(before, effect);
  return predict('under-way/rollout', 'warning', [], { outdated, change, amongSeveral });
};

const onDelete: Check = ({ effect }, amongSeveral) =>
  effect?.outdated
    ? predict('on-delete', 'warning', [], { outdated: effect.outdated, amongSeveral })
    : undefined;

/** A restart always makes new machines. */
const inPlaceUpdate: Check = ({ before, after, effect }, amongSeveral) => {
  if (!before || !after || !effect?.rolls || restartTimeOf(before) !== restartTimeOf(after)) return undefined;
  const updaters = inPlaceUpdatersOf(after).map(({ kind, metadata: { name } }) => subjectFor(kind, { name }));
  return updaters.length > 0 ? predict('in-place-update', 'info', [], { updaters, amongSeveral }) : undefined;
};

/** Groups that wait for the same reason share a prediction. */
export function groupHoldPredictions(changes: GroupChange[], now: number): Prediction[] {
  const amongSeveral = changes.filter(({ effect }) => effect).length > 1;
  const holds = [paused, preflight, noNewMachines, underWay, onDelete, inPlaceUpdate].flatMap((check) =>
    changes.flatMap((change) => {
      const prediction = check(change, amongSeveral, now);
      return prediction ? { prediction, group: subjectOfGroup(change) } : [];
    }),
  );
  return [...groupBy(holds, ({ prediction }) => JSON.stringify(prediction)).values()].flatMap((alike) =>
    alike[0] ? { ...alike[0].prediction, subjects: alike.map(({ group }) => group) } : [],
  );
}
