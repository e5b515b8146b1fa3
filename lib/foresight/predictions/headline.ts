/** What a review begins with. */
import { sumBy } from 'es-toolkit';
import type { Reboot } from '@/lib/plan/node-impact';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import { subjectOfGroup, subjectOfPool } from '@/lib/foresight/group-changes';
import type { GoingMachines, Loss, MachineCounts } from '@/lib/foresight/kinds';
import type { GroupEffect } from '@/lib/foresight/machines/machines';
import { predict, type Foresight, type HeadlineContext } from '@/lib/foresight/prediction';
import { exitsOf, type NodeExit, type Transition } from '@/lib/foresight/transition';
import { failureOf, isInDoubt } from './topology';

type Overview = Pick<Foresight, 'headline' | 'context' | 'predictions'>;

interface ChangedGroup {
  group: Subject;
  effect: GroupEffect;
  inDoubt: boolean;
}

/** More machines than this are listed in a prediction, which can be folded away. */
export const MOST_NAMES_IN_A_LINE = 6;

function countsOf({ effect: { added, removed, replaced, pace }, inDoubt }: ChangedGroup): MachineCounts {
  return { added, removed, replaced, ...(pace && { pace }), ...(inDoubt && { inDoubt }) };
}

function goingOf({ going, certain }: GroupEffect): GoingMachines {
  const undrained = going.some((machine) => machine.undrained);
  return { machines: going.map(({ name }) => name), certain, ...(undrained && { undrained }) };
}

function oneGroup(changed: ChangedGroup): Overview {
  const { group, effect, inDoubt } = changed;
  const subjects = [group];
  const going = goingOf(effect);
  const folded = going.machines.length > MOST_NAMES_IN_A_LINE;
  const context: HeadlineContext[] = [];
  if (effect.pace) context.push({ kind: 'pace', subjects, params: effect.pace });
  if (effect.madeAlready)
    context.push({ kind: 'made-already', subjects, params: { machines: effect.madeAlready } });
  if (going.machines.length > 0 && !folded && !inDoubt)
    context.push({
      kind: 'going',
      subjects,
      params: { ...going, leaving: effect.removed + effect.replaced },
    });
  return {
    headline: { kind: 'one-group', subjects, params: countsOf(changed) },
    context,
    predictions: folded && !inDoubt ? [predict('machines/going', 'info', subjects, going)] : [],
  };
}

function severalGroups(groups: ChangedGroup[]): Overview {
  const total = (field: 'added' | 'removed' | 'replaced'): number =>
    sumBy(groups, ({ effect }) => effect[field]);
  return {
    headline: {
      kind: 'several-groups',
      subjects: groups.map(({ group }) => group),
      params: {
        added: total('added'),
        removed: total('removed'),
        replaced: total('replaced'),
        ...(groups.some(({ inDoubt }) => inDoubt) && { inDoubt: true }),
      },
    },
    context: [],
    predictions: groups
      .filter(({ effect }) => effect.added + effect.removed + effect.replaced > 0)
      .map((each) =>
        predict('machines/of-group', 'info', [each.group], { ...countsOf(each), ...goingOf(each.effect) }),
      ),
  };
}

function withoutMachines(transition: Transition, loss: Loss | undefined): Omit<Overview, 'predictions'> {
  const nodes = (how: NodeExit['how']): string[] =>
    exitsOf(transition).flatMap((exit) => (exit.how === how ? exit.node : []));
  const [drained, removed] = [nodes('drain'), nodes('remove')];
  const subjects = [...drained, ...removed].map((name) => subjectFor('Node', { name }));
  if (subjects.length > 0)
    return { headline: { kind: 'nodes', subjects, params: { drained, removed } }, context: [] };
  if (failureOf(transition.groupChanges))
    return { headline: { kind: 'patch-fails', subjects: [], params: {} }, context: [] };
  if (transition.otherClusters.length > 0)
    return {
      headline: { kind: 'other-clusters', subjects: transition.otherClusters, params: {} },
      context: [],
    };
  if (transition.uncounted) return { headline: { kind: 'uncounted', subjects: [], params: {} }, context: [] };
  if (!transition.edits) return { headline: { kind: 'no-machines', subjects: [], params: {} }, context: [] };
  return {
    headline: { kind: 'in-place', subjects: [], params: loss ? { loss } : {} },
    context: [{ kind: 'no-machines', subjects: [], params: {} }],
  };
}

function rebooting(reboots: Reboot[]): Overview {
  return {
    headline: {
      kind: 'reboots',
      subjects: reboots.map(subjectOfPool),
      params: { nodes: sumBy(reboots, ({ nodes }) => nodes.length) },
    },
    context: [],
    predictions: reboots.map((reboot) =>
      predict('machines/reboot', 'info', [subjectOfPool(reboot)], {
        nodes: reboot.nodes.map(({ name }) => name),
        atOnce: reboot.atOnce,
      }),
    ),
  };
}

/** `worstLoss` keeps a change in place from looking harmless. */
export function overviewOf(transition: Transition, worstLoss: Loss | undefined): Overview {
  const reboots = transition.sequences.flatMap(({ reboot }) => reboot ?? []);
  if (reboots.length > 0) return rebooting(reboots);
  const groups = transition.groupChanges.flatMap((change) =>
    change.effect ? { group: subjectOfGroup(change), effect: change.effect, inDoubt: isInDoubt(change) } : [],
  );
  if (groups.length > 1) return severalGroups(groups);
  return groups[0] ? oneGroup(groups[0]) : { ...withoutMachines(transition, worstLoss), predictions: [] };
}
