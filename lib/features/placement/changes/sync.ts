import { blocker } from '@/lib/plan/finding';
import { propose, type Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import { ownOf } from '@/lib/features/placement/place';
import { namespaceRecordOf, UNREADABLE } from '@/lib/features/placement/stored';
import { addUpdateFindings } from './findings';
import { addUpdates, changesTemplate, updateOf, placementAction } from './workload-updates';
import { namespaceRule, type NamespaceState, type LiveWorkload } from './namespace-state';

/** Writes the resolved terms into one workload, or into all that lack them. */
export function planSyncPlacement(state: NamespaceState, only?: LiveWorkload): Proposal {
  const damaged =
    (namespaceRecordOf(state.namespace) === UNREADABLE && state.namespace) ||
    (only?.workload.record === UNREADABLE && only.object);
  if (damaged)
    return propose(placementAction('sync-placement', state, only), [
      blocker('unreadable/placement-needed', [objectSubject(damaged)], {}),
    ]);

  const rule = namespaceRule(state);
  const updates = (only ? [only] : state.workloads)
    .filter(({ workload }) => workload.record !== UNREADABLE)
    .map((live) => updateOf(live, rule, ownOf(live.workload), 'workload', state))
    .filter(changesTemplate);
  const proposal = propose(placementAction('sync-placement', state, only, updates));
  addUpdates(proposal, updates, state);
  addUpdateFindings(proposal, updates, rule, state);
  return proposal;
}
