/** The sentence with which a review begins. */
import type { Reboot } from '@/lib/changes/plan';
import type { GroupEffect } from '@/lib/impact/machines';
import {
  describeEffect,
  describeGoing,
  describeMoves,
  describePace,
  NO_MACHINE_MOVES,
} from '@/lib/impact/sentences';
import { capitalise, count, nameList } from '@/lib/text';
import { few } from './phrases';
import { predict, type Foresight, type Prediction } from './prediction';
import { exitsOf, type Transition } from './transition';

type Lead = Pick<Foresight, 'headline' | 'context' | 'predictions'>;

/** More names than this are folded away. */
const NAMES_IN_THE_LEAD = 6;

function oneGroup(effect: GroupEffect): Lead {
  const names = effect.going.map(({ name }) => name);
  const folded = names.length > NAMES_IN_THE_LEAD;
  const message = effect.certain
    ? `${names.length} machines are drained and destroyed.`
    : `Cluster API chooses among ${names.length} machines.`;
  return {
    headline: describeMoves(effect) ?? 'Replaces no machine yet.',
    context: [describePace(effect), folded ? undefined : describeGoing(effect)].filter(
      (line) => line !== undefined,
    ),
    predictions: folded
      ? [predict('machines', 'info', message, { details: names, subjects: [effect.group] })]
      : [],
  };
}

function severalGroups(effects: GroupEffect[]): Lead {
  const total = (field: 'added' | 'removed' | 'replaced'): number =>
    effects.reduce((sum, effect) => sum + effect[field], 0);
  const moves = describeMoves({
    added: total('added'),
    removed: total('removed'),
    replaced: total('replaced'),
  });
  return {
    headline: moves?.replace(/\.$/, ` in ${count(effects.length, 'group')}.`) ?? 'Replaces no machine yet.',
    context: [],
    predictions: effects.flatMap((effect) => {
      const sentences = describeEffect(effect);
      const details = effect.going.map(({ name }) => (effect.certain ? name : `perhaps ${name}`));
      return sentences
        ? predict('machines', 'info', `${effect.group}: ${sentences}`, { details, subjects: [effect.group] })
        : [];
    }),
  };
}

function withoutMachines(transition: Transition, worst: Prediction | undefined): Omit<Lead, 'predictions'> {
  const nodes = (how: string): string =>
    few(exitsOf(transition).flatMap((exit) => (exit.how === how ? exit.node : [])));
  const [drained, removed] = [nodes('drain'), nodes('remove')];
  const deeds = [drained && `drains ${drained}`, removed && `gives up ${removed} without a drain`].filter(
    Boolean,
  );
  if (deeds.length > 0) return { headline: `${capitalise(nameList(deeds))}.`, context: [] };
  if (transition.uncounted)
    return { headline: 'What this does to machines could not be counted.', context: [] };
  if (!transition.edits) return { headline: NO_MACHINE_MOVES, context: [] };
  return {
    headline: `Changes in place${worst?.loss ? `, but ${worst.loss}` : ''}.`,
    context: [NO_MACHINE_MOVES],
  };
}

function rebooting(reboots: Reboot[]): Lead {
  const total = reboots.reduce((sum, { nodes }) => sum + nodes.length, 0);
  return {
    headline: `Drains and reboots ${count(total, 'node')} of ${nameList(reboots.map(({ pool }) => pool))}.`,
    context: [],
    predictions: reboots.map(({ pool, atOnce, nodes }) => {
      const names = nodes.map(({ name }) => name);
      const details = names.length > NAMES_IN_THE_LEAD ? names : [];
      const message = `${pool}, ${atOnce} at a time: ${nameList(names, NAMES_IN_THE_LEAD)}.`;
      return predict('machines', 'info', message, { details, subjects: [pool] });
    }),
  };
}

export function leadOf(transition: Transition, worst: Prediction | undefined): Lead {
  const reboots = transition.lanes.flatMap(({ reboot }) => reboot ?? []);
  if (reboots.length > 0) return rebooting(reboots);
  const [first, ...others] = transition.shifts.flatMap(({ effect }) => effect ?? []);
  if (!first) return { ...withoutMachines(transition, worst), predictions: [] };
  return others.length > 0 ? severalGroups([first, ...others]) : oneGroup(first);
}
