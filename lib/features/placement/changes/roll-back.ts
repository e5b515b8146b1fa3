/** Undoing the change that last restarted a workload. */
import { note } from '@/lib/plan/finding';
import { propose, type Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import {
  ownOf,
  sameTemplate,
  targetOf,
  tolerating,
  without,
  type Target,
} from '@/lib/features/placement/place';
import { resolve } from '@/lib/features/placement/resolve';
import { NO_RULE, type Rule } from '@/lib/features/placement/rule';
import { readable, type NamespaceRecord } from '@/lib/features/placement/stored';
import { type Workload } from '@/lib/features/placement/workload';
import { addUpdates, placementAction } from './workload-updates';
import { ruleFields } from './rule-edits';
import { namespaceRule, type NamespaceState, type LiveWorkload } from './namespace-state';
import type { RollBackPlacement, SetPlacement } from './schemas';

export interface WayBack {
  change: SetPlacement | RollBackPlacement;
  /** Whose earlier terms it restores. Those of a namespace reach all its workloads. */
  level: 'namespace' | 'workload';
  restores: Rule;
}

export function wayBackOf(
  namespace: string,
  record: NamespaceRecord | undefined,
  workload: Workload,
): WayBack | undefined {
  const { kind, name } = workload;
  const previous = readable(workload.record)?.previous;
  if (previous?.level === 'workload') {
    return {
      change: { type: 'roll-back-placement', namespace, workload: { kind, name } },
      level: 'workload',
      restores: previous.template,
    };
  }
  if (!previous || !record) return undefined;
  return {
    change: { type: 'set-placement', namespace, from: record.scheduling, to: record.previous },
    level: 'namespace',
    restores: record.previous,
  };
}

export function planRollBackPlacement(state: NamespaceState, live: LiveWorkload): Proposal {
  const { workload } = live;
  const subjects = [objectSubject(live.object)];
  const record = readable(workload.record);
  if (record?.previous?.level !== 'workload')
    return propose(placementAction('roll-back-placement', state, live), [
      note('no-way-back/placement', subjects, {}),
    ]);

  const { template, placed } = record.previous;
  const { all, added } = tolerating(workload, placed?.addedTolerations ?? []);
  const target: Target = {
    affinity: resolve(NO_RULE, template),
    nodeSelector: { ...workload.nodeSelector, ...without(record.converted, placed?.converted ?? {}) },
    tolerations: all,
    record: placed && { ...placed, addedTolerations: added },
  };
  const restored: Workload = { ...workload, ...target, record: target.record };
  const own = ownOf(restored);
  const inSync = sameTemplate(restored, targetOf(restored, namespaceRule(state)));
  const updates = [{ ...live, own, target }];
  const proposal = propose(
    placementAction('roll-back-placement', state, live, updates),
    inSync ? [] : [note('out-of-sync', subjects, {})],
  );
  proposal.summary.fields = ruleFields(ownOf(workload).scheduling, own.scheduling);
  addUpdates(proposal, updates, state);
  return proposal;
}
