/** The two ways out when a namespace's terms and a workload's leave no node between them. */
import { dequal as equal } from 'dequal';
import type { Option } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import { targetOf, type Own } from '@/lib/features/placement/place';
import { tooManyPairings } from '@/lib/features/placement/resolve';
import type { Rule } from '@/lib/features/placement/rule';
import { demandedBy, isCausedByNamespace, whyNoNode, widened } from '@/lib/features/placement/trouble';
import { ruleForKind } from '@/lib/features/placement/rule';
import type { NamespaceState, LiveWorkload } from './namespace-state';
import type { SetPlacement } from './schemas';

/** The terms that the levels are to have. */
export interface Levels {
  namespace: Rule;
  owns: Map<LiveWorkload, Own>;
}

/** The levels after the way out that the change has chosen, if any, and the review's boxes that offer them. */
export function withChosenResolution(
  levels: Levels,
  change: SetPlacement,
  { nodes }: NamespaceState,
): Levels & { options: Option<SetPlacement>[] } {
  const { namespace, owns } = levels;
  const stranded = [...owns].flatMap(([live, own]) => {
    const rule = ruleForKind(namespace, live.workload.kind);
    if (tooManyPairings(rule, own.scheduling)) return [];
    const target = targetOf(live.workload, namespace, own);
    const cause = whyNoNode(rule, own.scheduling, target, nodes);
    return cause && isCausedByNamespace(cause) ? { live, own, target } : [];
  });
  if (stranded.length === 0) return { ...levels, options: [] };

  const demanded = stranded.flatMap(({ own, target }) => demandedBy(own.scheduling, target.nodeSelector));
  const wider = widened(namespace, demanded, nodes);
  const freed = stranded.map(({ live, own }): [LiveWorkload, Own] => [
    live,
    { ...own, adopted: false, scheduling: { ...own.scheduling, replace: true } },
  ]);
  const box = (
    cure: SetPlacement['cure'],
  ): Pick<Option<SetPlacement>, 'subjects' | 'checked' | 'toggled'> => {
    const checked = change.cure === cure;
    const subjects = stranded.map(({ live }) => objectSubject(live.object));
    return { subjects, checked, toggled: { ...change, cure: checked ? undefined : cure } };
  };
  const options: Option<SetPlacement>[] = [
    { kind: 'replace-namespace-terms', params: {}, ...box('replace') },
  ];
  if (!equal(wider, namespace))
    options.push({ kind: 'widen-namespace-terms', params: { required: wider.required }, ...box('widen') });
  return {
    namespace: change.cure === 'widen' ? wider : namespace,
    owns: change.cure === 'replace' ? new Map([...owns, ...freed]) : owns,
    options,
  };
}
