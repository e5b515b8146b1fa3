/** What the review says about terms and about the workloads that they reach. */
import type { Finding, Plan } from '@/lib/changes/plan';
import { controllerOf } from '@/lib/kube/object';
import { isOverwritten } from '@/lib/placement/place';
import { pairingProblem } from '@/lib/placement/resolve';
import { hasExpressions, type Rule } from '@/lib/placement/rule';
import { unreadableNotice } from '@/lib/placement/stored';
import { termTrouble, troubleOf } from '@/lib/placement/trouble';
import { labelOf } from '@/lib/placement/workload';
import { nameList } from '@/lib/text';
import { changesTemplate } from './moves';
import type { Move, Scene } from './scene';

const CURES = `There are two cures: replace the namespace's terms for the workload (replace: true), or widen the namespace's term.`;

export function unreadable(subject: string, consequence: string): Finding {
  return { kind: 'unreadable', message: `${unreadableNotice(subject)} ${consequence}` };
}

/** The terms that were just edited, each by itself. A preference that matches nothing does no harm. */
export function termFindings(
  { required, preferred }: Rule,
  { nodes }: Scene,
): Pick<Plan, 'warnings' | 'notes'> {
  const check = (noun: string, terms: Rule['required']): Finding[] =>
    terms.flatMap((term, index) => {
      const trouble = hasExpressions(term) && termTrouble(term, nodes);
      return trouble ? { kind: trouble.kind, message: `${noun} term ${index + 1}: ${trouble.message}` } : [];
    });
  return {
    warnings: check('Required', required),
    notes: check(
      'Preferred',
      preferred.map(({ term }) => term),
    ),
  };
}

function warningsAbout({ object, own, target }: Move, namespace: Rule, { nodes }: Scene): Finding[] {
  const trouble = troubleOf(namespace, own.scheduling, target, nodes);
  const controller = controllerOf(object);
  return [
    trouble && {
      kind: trouble.kind,
      message: trouble.curable ? `${trouble.message} ${CURES}` : trouble.message,
    },
    controller && {
      kind: 'controlled',
      message: `${labelOf(controller)} controls it, and may put its template back.`,
    },
  ].flatMap((finding) => finding ?? []);
}

/** One finding for all the workloads that it is true of. */
function grouped(moves: Move[], findingsOf: (move: Move) => Finding[]): Finding[] {
  const groups = new Map<string, { kind: string; names: string[] }>();
  for (const move of moves) {
    for (const { kind, message } of findingsOf(move)) {
      groups.set(message, { kind, names: [...(groups.get(message)?.names ?? []), labelOf(move.workload)] });
    }
  }
  return [...groups].map(([message, { kind, names }]) => ({
    kind,
    message: `${nameList(names)}: ${message}`,
  }));
}

export function withMoveFindings(plan: Plan, moves: Move[], namespace: Rule, scene: Scene): Plan {
  const tooMany = grouped(moves, ({ own }) => {
    const message = pairingProblem(namespace, own.scheduling);
    return message ? [{ kind: 'pairings', message }] : [];
  });
  if (tooMany.length > 0) return { ...plan, fields: [], writes: [], notes: [], blockers: tooMany };

  const changing = moves.filter(changesTemplate);
  const overwritten = grouped(changing, ({ workload }) =>
    isOverwritten(workload)
      ? [
          {
            kind: 'overwritten',
            message: 'Something else has changed the terms in its template, and may do so again.',
          },
        ]
      : [],
  );
  const unchecked = {
    kind: 'nodes-unknown',
    message: 'The nodes cannot be listed, so no term was checked against them.',
  };
  return {
    ...plan,
    warnings: [...grouped(changing, (move) => warningsAbout(move, namespace, scene)), ...plan.warnings],
    notes: [...plan.notes, ...overwritten, ...(scene.nodes ? [] : [unchecked])],
  };
}
