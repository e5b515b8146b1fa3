/** Setting the terms of a namespace or of one workload. */
import { dequal as equal } from 'dequal';
import { emptyPlan, type Plan, type Write } from '@/lib/changes/plan';
import { ownOf, type Own } from '@/lib/placement/place';
import { describeProblem, ruleProblems } from '@/lib/placement/problems';
import { isEmptyRule, type Rule } from '@/lib/placement/rule';
import { namespaceRecordOf, readable, UNREADABLE, withNamespaceRecord } from '@/lib/placement/stored';
import { labelOf } from '@/lib/placement/workload';
import { withCure, type Levels } from './cures';
import { termFindings, unreadable, withMoveFindings } from './findings';
import { changesTemplate, moveOf, withMoves, workloadWrite } from './moves';
import { mergeRules, ruleFields } from './rule-edits';
import { namespaceRule, type Move, type Scene, type Subject } from './scene';
import type { SetPlacement } from './schemas';

function namespaceWrites({ namespace: { apiVersion, kind, metadata } }: Scene, rule: Rule): Write[] {
  const before = { apiVersion, kind, metadata };
  const stored = namespaceRecordOf(before);
  const previous = namespaceRule({ namespace: before });
  if (stored !== UNREADABLE && equal(previous, rule)) return [];
  const record = isEmptyRule(rule) ? undefined : { ...readable(stored), scheduling: rule, previous };
  return [workloadWrite(before, withNamespaceRecord(before, record))];
}

function editedOwn(current: Own, scheduling: Rule, convert = {}): Own {
  const edited = { scheduling, adopted: current.adopted, converted: { ...current.converted, ...convert } };
  return equal(edited, current) ? current : { ...edited, adopted: false };
}

/** A workload is written when its own terms change, or when its template must. */
function movesFor({ namespace, owns }: Levels, subjects: Subject[], edited: Subject | undefined): Move[] {
  return subjects.flatMap((subject) => {
    const current = ownOf(subject.workload);
    const own = owns.get(subject) ?? current;
    const byItself = subject === edited || !equal(own, current);
    const move = moveOf(subject, namespace, own, byItself ? 'workload' : 'namespace');
    const mended = subject.workload.record === UNREADABLE;
    return changesTemplate(move) || mended || !equal(own, current) ? move : [];
  });
}

/** `edited` is the workload that the change names, if it names one. */
export function planSetPlacement(change: SetPlacement, scene: Scene, edited?: Subject): Plan {
  const name = `namespace ${scene.namespace.metadata.name}`;
  const plan = emptyPlan(`Placement of ${edited ? `${labelOf(edited.workload)} of ${name}` : name}`, '');
  const problems = ruleProblems(change.to, edited ? 'workload' : 'namespace');
  if (problems.length > 0) {
    return {
      ...plan,
      blockers: problems.map((problem) => ({ kind: 'invalid', message: describeProblem(problem) })),
    };
  }
  const namespaceDamaged = namespaceRecordOf(scene.namespace) === UNREADABLE;
  if (edited && namespaceDamaged)
    return { ...plan, blockers: [unreadable(name, "Set the namespace's terms first.")] };

  const stored = namespaceRule(scene);
  const sound = scene.subjects.filter(
    (subject) => subject === edited || subject.workload.record !== UNREADABLE,
  );
  const levelsWith = (rule: Rule): Levels =>
    edited
      ? {
          namespace: stored,
          owns: new Map([[edited, editedOwn(ownOf(edited.workload), rule, change.convert)]]),
        }
      : { namespace: rule, owns: new Map(sound.map((subject) => [subject, ownOf(subject.workload)])) };
  const editedIn = ({ namespace, owns }: Levels): Rule =>
    (edited && owns.get(edited)?.scheduling) ?? namespace;

  const current = edited ? ownOf(edited.workload).scheduling : stored;
  // An apply that was cut short may have stored the cure too, which is no edit of someone else's.
  const resumed = equal(editedIn(withCure(levelsWith(change.to), change, scene)), current);
  const { rule, conflicts } = mergeRules(resumed ? undefined : change.from, change.to, current);
  if (conflicts.length > 0) return { ...plan, conflicts, override: { ...change, from: current, to: rule } };

  const { choices, ...levels } = withCure(levelsWith(rule), change, scene);
  const wide = !edited || change.cure === 'widen';
  const moves = movesFor(levels, wide ? sound : [edited], edited);
  const { warnings, notes } = termFindings(editedIn(levels), scene);
  const damaged = scene.subjects.filter(({ workload }) => workload.record === UNREADABLE);
  const opening: Plan = {
    ...plan,
    fields: [
      ...ruleFields(current, editedIn(levels)),
      ...(edited ? ruleFields(stored, levels.namespace, name) : []),
    ],
    writes: namespaceWrites(scene, levels.namespace),
    warnings: [
      ...warnings,
      ...(namespaceDamaged ? [unreadable(name, 'It is overwritten.')] : []),
      ...damaged
        .filter((subject) => wide || subject === edited)
        .map((subject) =>
          unreadable(
            labelOf(subject.workload),
            subject === edited ? 'It is overwritten.' : 'The workload is left as it is.',
          ),
        ),
    ],
    notes,
    choices,
  };
  return withMoveFindings(withMoves(opening, moves, scene), moves, levels.namespace, scene);
}
