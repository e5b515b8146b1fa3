/** The two ways out when a namespace's terms and a workload's leave no node between them. */
import { dequal as equal } from 'dequal';
import type { Choice } from '@/lib/changes/plan';
import { formatRequired } from '@/lib/placement/describe';
import { targetOf, type Own } from '@/lib/placement/place';
import { pairingProblem } from '@/lib/placement/resolve';
import type { Rule } from '@/lib/placement/rule';
import { demandedBy, troubleOf, widened } from '@/lib/placement/trouble';
import { labelOf } from '@/lib/placement/workload';
import { nameList } from '@/lib/text';
import type { Scene, Subject } from './scene';
import type { SetPlacement } from './schemas';

/** The terms that the levels are to have. */
export interface Levels {
  namespace: Rule;
  owns: Map<Subject, Own>;
}

export function withCure(
  levels: Levels,
  change: SetPlacement,
  { nodes }: Scene,
): Levels & { choices: Choice[] } {
  const { namespace, owns } = levels;
  const stranded = [...owns].flatMap(([subject, own]) => {
    if (pairingProblem(namespace, own.scheduling)) return [];
    const target = targetOf(subject.workload, namespace, own);
    return troubleOf(namespace, own.scheduling, target, nodes)?.curable ? { subject, own, target } : [];
  });
  if (stranded.length === 0) return { ...levels, choices: [] };

  const demanded = stranded.flatMap(({ own, target }) => demandedBy(own.scheduling, target.nodeSelector));
  const wider = widened(namespace, demanded, nodes);
  const freed = stranded.map(({ subject, own }): [Subject, Own] => [
    subject,
    { ...own, adopted: false, scheduling: { ...own.scheduling, replace: true } },
  ]);
  const choice = (cure: SetPlacement['cure'], label: string): Choice => {
    const checked = change.cure === cure;
    return { label, checked, toggled: { ...change, cure: checked ? undefined : cure } };
  };
  const names = nameList(stranded.map(({ subject }) => labelOf(subject.workload)));
  return {
    namespace: change.cure === 'widen' ? wider : namespace,
    owns: change.cure === 'replace' ? new Map([...owns, ...freed]) : owns,
    choices: [
      choice('replace', `Replace the namespace's terms for ${names}`),
      ...(equal(wider, namespace)
        ? []
        : [choice('widen', `Widen the namespace's term to ${formatRequired(wider.required)}`)]),
    ],
  };
}
