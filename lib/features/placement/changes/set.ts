/** Setting the terms of a namespace or of one workload. */
import { dequal as equal } from 'dequal';
import { blocker, warning, type Finding } from '@/lib/plan/finding';
import { propose, type Option, type Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import type { KubeObject } from '@/lib/kube/object';
import type { Write } from '@/lib/plan/write';
import { ownOf, type Own } from '@/lib/features/placement/place';
import { describeProblem, ruleProblems } from '@/lib/features/placement/problems';
import { isEmptyRule, skippingDaemonSets, type Rule } from '@/lib/features/placement/rule';
import {
  namespaceRecordOf,
  readable,
  UNREADABLE,
  withNamespaceRecord,
} from '@/lib/features/placement/stored';
import { withChosenResolution, type Levels } from './resolutions';
import { addUpdateFindings, termFindings } from './findings';
import {
  addUpdates,
  changesTemplate,
  isStuckSince,
  updateOf,
  placementAction,
  workloadWrite,
} from './workload-updates';
import { mergeRules, ruleFields } from './rule-edits';
import {
  namespaceRule,
  type WorkloadUpdate,
  type NamespaceState,
  type LiveWorkload,
} from './namespace-state';
import type { SetPlacement } from './schemas';

function namespaceWrites(state: NamespaceState, rule: Rule): Write[] {
  const { apiVersion, kind, metadata } = state.namespace;
  const before = { apiVersion, kind, metadata };
  const stored = namespaceRecordOf(before);
  const present = namespaceRule(state);
  if (stored !== UNREADABLE && equal(present, rule)) return [];
  const isStuck = state.workloads.some((live) => isStuckSince('namespace', live, state));
  const previous = (isStuck && readable(stored)?.previous) || present;
  const record = isEmptyRule(rule) ? undefined : { ...readable(stored), scheduling: rule, previous };
  return [workloadWrite(before, withNamespaceRecord(before, record))];
}

function editedOwn(current: Own, scheduling: Rule, convert = {}): Own {
  const edited = { scheduling, adopted: current.adopted, converted: { ...current.converted, ...convert } };
  return equal(edited, current) ? current : { ...edited, adopted: false };
}

/** A workload is written when its own terms change, or when its template must. */
function updatesFor(
  { namespace, owns }: Levels,
  workloads: LiveWorkload[],
  edited: LiveWorkload | undefined,
  state: NamespaceState,
): WorkloadUpdate[] {
  return workloads.flatMap((live) => {
    const current = ownOf(live.workload);
    const own = owns.get(live) ?? current;
    const byItself = live === edited || !equal(own, current);
    const update = updateOf(live, namespace, own, byItself ? 'workload' : 'namespace', state);
    const repairsRecord = live.workload.record === UNREADABLE;
    return changesTemplate(update) || repairsRecord || !equal(own, current) ? update : [];
  });
}

/** The unreadable annotations of the namespace and of the workloads that the change reaches. */
function unreadableWarnings(
  namespace: KubeObject,
  reached: LiveWorkload[],
  edited: LiveWorkload | undefined,
): Finding[] {
  const ofNamespace =
    namespaceRecordOf(namespace) === UNREADABLE
      ? [warning('unreadable/placement-overwritten', [objectSubject(namespace)], {})]
      : [];
  const ofWorkloads = reached
    .filter(({ workload }) => workload.record === UNREADABLE)
    .map((live) =>
      warning(
        live === edited ? 'unreadable/placement-overwritten' : 'unreadable/placement-skipped',
        [objectSubject(live.object)],
        {},
      ),
    );
  return [...ofNamespace, ...ofWorkloads];
}

function skipOption(change: SetPlacement, { skipDaemonSets: checked }: Rule): Option<SetPlacement> {
  const toggled = { ...change, to: skippingDaemonSets(change.to, !checked) };
  return { kind: 'skip-daemon-sets', subjects: [], params: {}, checked: !!checked, toggled };
}

/** `edited` is the workload that the change names, if it names one. */
export function planSetPlacement(
  change: SetPlacement,
  state: NamespaceState,
  edited?: LiveWorkload,
): Proposal<SetPlacement> {
  const asked = placementAction('set-placement', state, edited);
  const level = objectSubject(edited?.object ?? state.namespace);
  const problems = ruleProblems(change.to, edited ? 'workload' : 'namespace');
  if (problems.length > 0)
    return propose(
      asked,
      problems.map((problem) => blocker('invalid', [level], { problem: describeProblem(problem) })),
    );
  if (edited && namespaceRecordOf(state.namespace) === UNREADABLE)
    return propose(asked, [
      blocker('unreadable/namespace-placement-needed', [objectSubject(state.namespace)], {}),
    ]);

  const stored = namespaceRule(state);
  const intact = state.workloads.filter((live) => live === edited || live.workload.record !== UNREADABLE);
  const levelsWith = (rule: Rule): Levels =>
    edited
      ? {
          namespace: stored,
          owns: new Map([[edited, editedOwn(ownOf(edited.workload), rule, change.convert)]]),
        }
      : { namespace: rule, owns: new Map(intact.map((live) => [live, ownOf(live.workload)])) };
  const editedIn = ({ namespace, owns }: Levels): Rule =>
    (edited && owns.get(edited)?.scheduling) ?? namespace;

  const current = edited ? ownOf(edited.workload).scheduling : stored;
  // An apply that was cut short may have stored the cure too, which is no edit of someone else's.
  const resumed = equal(editedIn(withChosenResolution(levelsWith(change.to), change, state)), current);
  const { rule, conflicts } = mergeRules(resumed ? undefined : change.from, change.to, current);
  if (conflicts.length > 0) {
    const conflicted = propose<SetPlacement>(asked);
    conflicted.plan.conflicts = conflicts;
    conflicted.alternatives.override = { ...change, from: current, to: rule };
    return conflicted;
  }

  const { options, ...levels } = withChosenResolution(levelsWith(rule), change, state);
  const wide = !edited || change.cure === 'widen';
  const updates = updatesFor(levels, wide ? intact : [edited], edited, state);
  const proposal = propose<SetPlacement>(placementAction('set-placement', state, edited, updates), [
    ...termFindings(editedIn(levels), level, state),
    ...unreadableWarnings(state.namespace, wide ? state.workloads : [edited], edited),
  ]);
  proposal.plan.writes = namespaceWrites(state, levels.namespace);
  proposal.alternatives.options = options;
  proposal.summary.fields = [
    ...ruleFields(current, editedIn(levels)),
    ...(edited ? ruleFields(stored, levels.namespace, `namespace ${state.namespace.metadata.name}`) : []),
  ];
  addUpdates(proposal, updates, state);
  addUpdateFindings(proposal, updates, levels.namespace, state);
  if (!edited && (proposal.impact.withdrawals?.length || (rule.skipDaemonSets && !stored.skipDaemonSets)))
    options.push(skipOption(change, rule));
  return proposal;
}
