/** What the review says about terms and about the workloads that they reach. */
import { groupBy } from 'es-toolkit';
import { contradictionIn } from '@/lib/features/placement/contradiction';
import type { NoNodeCause, TermPlace } from '@/lib/features/placement/kinds';
import { isOverwritten } from '@/lib/features/placement/place';
import { tooManyPairings } from '@/lib/features/placement/resolve';
import { hasExpressions, ruleForKind, type Rule, type Term } from '@/lib/features/placement/rule';
import { whyNoNode } from '@/lib/features/placement/trouble';
import { termMatches } from '@/lib/kube/node-terms';
import { controllerOf } from '@/lib/kube/object';
import { blocker, note, warning, type Finding } from '@/lib/plan/finding';
import type { Proposal } from '@/lib/plan/proposal';
import { objectSubject, type Subject } from '@/lib/plan/subject';
import { restartWarnings } from './restarts';
import { changesTemplate } from './workload-updates';
import type { WorkloadUpdate, NamespaceState } from './namespace-state';

/** The terms that were just edited, each by itself. `level` is the Namespace or the workload that has them. */
export function termFindings(
  { required, preferred }: Rule,
  level: Subject,
  { nodes }: NamespaceState,
): Finding[] {
  const check = (term: Term, place: TermPlace): Finding[] => {
    if (!hasExpressions(term)) return [];
    // A preference that matches nothing does no harm.
    const report = place.list === 'required' ? warning : note;
    const expressions = contradictionIn(term);
    if (expressions.length > 0) return [report('contradiction/term', [level], { ...place, expressions })];
    const matchesNone = nodes && !nodes.some((node) => termMatches(term, node));
    return matchesNone ? [report('no-node/term', [level], { ...place, term })] : [];
  };
  return [
    ...required.flatMap((term, index) => check(term, { list: 'required', index })),
    ...preferred.flatMap(({ term }, index) => check(term, { list: 'preferred', index })),
  ];
}

function noNodeCause(
  { object, own, target }: WorkloadUpdate,
  namespace: Rule,
  { nodes }: NamespaceState,
): NoNodeCause | undefined {
  return whyNoNode(ruleForKind(namespace, object.kind), own.scheduling, target, nodes);
}

function warningsAbout(update: WorkloadUpdate, namespace: Rule, state: NamespaceState): Finding[] {
  const { object } = update;
  const subjects = [objectSubject(object)];
  const cause = noNodeCause(update, namespace, state);
  const owner = controllerOf(object);
  return [
    ...(cause ? [warning(cause.kind, subjects, cause.params)] : []),
    ...(owner
      ? [warning('controlled/workload', subjects, { controller: { kind: owner.kind, name: owner.name } })]
      : []),
  ];
}

/** One finding for all the workloads that it is true of. */
function combined(findings: Finding[]): Finding[] {
  const alike = groupBy(findings, ({ kind, params }) => JSON.stringify([kind, params]));
  return Object.values(alike).flatMap((group) =>
    group.slice(0, 1).map((first) => ({ ...first, subjects: group.flatMap(({ subjects }) => subjects) })),
  );
}

/** For a proposal that has its writes. Too many pairings take them out again. */
export function addUpdateFindings(
  { plan, summary, impact }: Pick<Proposal, 'plan' | 'summary' | 'impact'>,
  updates: WorkloadUpdate[],
  namespace: Rule,
  state: NamespaceState,
): void {
  const refusals = updates.flatMap(({ object, own }) => {
    const tooMany = tooManyPairings(ruleForKind(namespace, object.kind), own.scheduling);
    return tooMany ? blocker('pairings', [objectSubject(object)], tooMany) : [];
  });
  if (refusals.length > 0) {
    summary.fields = [];
    plan.writes = [];
    impact.withdrawals = [];
    plan.findings = [...combined(refusals), ...plan.findings.filter(({ severity }) => severity !== 'info')];
    return;
  }

  const changing = updates.filter(changesTemplate);
  const allowed = changing.filter((update) => !noNodeCause(update, namespace, state));
  plan.findings.unshift(
    ...combined(changing.flatMap((update) => warningsAbout(update, namespace, state))),
    ...(state.scheduling && allowed.length > 0 ? restartWarnings(allowed, state.scheduling()) : []),
  );
  const overwritten = changing
    .filter(({ workload }) => isOverwritten(workload))
    .map(({ object }) => objectSubject(object));
  if (overwritten.length > 0) plan.findings.push(note('overwritten/terms', overwritten, {}));
  if (!state.nodes) plan.findings.push(warning('nodes-unknown/placement', [], {}));
  else if (!state.scheduling && allowed.length > 0)
    plan.findings.push(warning('room-unknown/placement', [], {}));
}
