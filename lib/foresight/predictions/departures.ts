/** What goes although the change does not ask for it, or although nothing can take its place. */
import { groupBy } from '@/lib/base/collections';
import { MACHINE } from '@/lib/capi/api';
import { NODE, type Node } from '@/lib/kube/node';
import { subjectFor } from '@/lib/plan/subject';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import { predict, type Prediction } from '@/lib/foresight/prediction';
import type { Transition } from '@/lib/foresight/transition';

function freedPredictions(changes: GroupChange[]): Prediction[] {
  const freed = changes.flatMap(({ effect, machines, deleting }) => {
    const namespace = (machines[0] ?? deleting[0])?.namespace;
    return (effect?.going ?? []).flatMap(({ name, freed: work }) =>
      work
        ? {
            work,
            subject: subjectFor(MACHINE.kind, { name, namespace }),
            certain: work === 'deletion' || !!effect?.certain,
          }
        : [],
    );
  });
  return [...groupBy(freed, ({ work }) => work)].map(([work, machines]) =>
    predict(
      'freed',
      work === 'deletion' ? 'danger' : 'warning',
      machines.map(({ subject }) => subject),
      { work, certain: machines.every(({ certain }) => certain) },
    ),
  );
}

function noReplacement(change: GroupChange): Prediction[] {
  const blocked = change.effect?.blocked;
  return blocked?.unreplaced ? [predict('no-replacement', 'danger', [subjectOfGroup(change)], blocked)] : [];
}

function stillHeld({ stillHeld: held = [] }: GroupChange): Prediction[] {
  return held.map(({ machine, hold }) =>
    predict('still-held', 'warning', [subjectFor(MACHINE.kind, machine)], { hold }),
  );
}

function daemonSetsLeave({ withdrawals }: Transition): Prediction[] {
  if (withdrawals.length === 0) return [];
  const subjects = withdrawals.map(({ daemonSet }) => daemonSet);
  const certain = withdrawals.every(({ nodes }) => nodes);
  return [predict('daemon-set-leaves', 'danger', subjects, { withdrawals, certain })];
}

/** Maintenance holds off health checks and the autoscaler, but nothing that an operator asks for. */
function endsMaintenance({ sequences }: Transition, nodes: Node[]): Prediction[] {
  return nodes.flatMap(({ name, maintenance }) => {
    const sequence =
      maintenance &&
      sequences.find(({ exits }) => exits.some(({ node, how }) => node === name && how !== 'drain'));
    if (!sequence) return [];
    const { by, reason } = maintenance;
    const certain = sequence.leaving === sequence.exits.length;
    return predict('in-maintenance', 'warning', [subjectFor(NODE.kind, { name })], { by, reason, certain });
  });
}

export function departurePredictions(transition: Transition, nodes: Node[]): Prediction[] {
  const { groupChanges } = transition;
  return [
    ...groupChanges.flatMap(noReplacement),
    ...freedPredictions(groupChanges),
    ...groupChanges.flatMap(stillHeld),
    ...endsMaintenance(transition, nodes),
    ...daemonSetsLeave(transition),
  ];
}
