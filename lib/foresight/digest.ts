/**
 * What the operator has seen of a change's effects, item by item. A fresh review is covered when it has no item that
 * the reviewed one lacked. Items name workloads and never their pods or how many, or a busy cluster could not be changed.
 */
import { isAlarming } from '@/lib/plan/finding';
import { publicKind } from '@/lib/plan/kinds';
import type { Subject } from '@/lib/plan/subject';
import type { Stall } from './kinds';
import type { GroupEffect } from './machines/machines';
import type { Foresight, Prediction } from './prediction';
import { subjectsOfCause } from './predictions/stalls';
import { subjectKey } from './subjects';

/** What may or will happen to one subject. Without a subject, it is about the change as a whole. */
interface Risk {
  subject?: Subject;
  certain: boolean;
}

function risksTo(subjects: Subject[], certain: boolean): Risk[] {
  return subjects.map((subject) => ({ subject, certain }));
}

function stallRisks({ causes }: Stall): Risk[] {
  return causes.flatMap(({ cause, certain }) => risksTo(subjectsOfCause(cause), certain));
}

function risksOf({ kind, subjects, params }: Prediction): Risk[] {
  switch (kind) {
    case 'stall':
      return stallRisks(params);
    case 'drain-timeout':
      return [...stallRisks(params), ...risksTo(params.workloads, params.certain)];
    case 'stranded': {
      // It can be certain that some pod stays Pending, and yet open whose.
      const certain = params.fewest > 0;
      const ofWorkloads = params.workloads.map(({ workload, fewest }) => ({
        subject: workload,
        certain: certain && fewest > 0,
      }));
      return [{ certain }, ...ofWorkloads];
    }
    case 'volume-lost':
    case 'deleted':
    case 'not-recreated':
    case 'local-data':
    case 'preempted':
    case 'outage':
    case 'freed':
    case 'in-maintenance':
    case 'daemon-set-leaves':
      return risksTo(subjects, params.certain);
    default:
      return subjects.length > 0 ? risksTo(subjects, true) : [{ certain: true }];
  }
}

/** What will happen also may, so that a review that said "will" covers one that says "may", and not the reverse. */
export function riskItems(prediction: Prediction): unknown[] {
  return risksOf(prediction).flatMap(({ subject, certain }) =>
    (certain ? ['may', 'will'] : ['may']).map((likelihood) => [
      prediction.kind === 'unchecked' ? prediction.params.what.kind : publicKind(prediction.kind),
      likelihood,
      ...(subject ? [subjectKey(subject)] : []),
    ]),
  );
}

/** The pace stays out, since it changes with the machines' readiness. */
function machinesItem({
  group,
  added,
  removed,
  replaced,
  outdated,
  certain,
  heldBy,
  going,
}: GroupEffect): unknown {
  const uids = going.map(({ uid }) => uid).sort();
  return ['machines', group, { added, removed, replaced, outdated, certain, heldBy: heldBy ?? null, uids }];
}

export function foresightDigestItems({ predictions }: Foresight, effects: GroupEffect[]): unknown[] {
  return [...effects.map(machinesItem), ...predictions.filter(isAlarming).flatMap(riskItems)];
}
