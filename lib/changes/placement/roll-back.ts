/** Undoing the change that last restarted a workload. */
import { emptyPlan, type Plan } from '@/lib/changes/plan';
import { formatAffinity } from '@/lib/placement/describe';
import { ownOf, sameTemplate, targetOf, tolerating, without, type Target } from '@/lib/placement/place';
import { resolve } from '@/lib/placement/resolve';
import { NO_RULE } from '@/lib/placement/rule';
import { readable, type NamespaceRecord } from '@/lib/placement/stored';
import { labelOf, type Workload } from '@/lib/placement/workload';
import { withMoves } from './moves';
import { ruleFields } from './rule-edits';
import { namespaceRule, type Scene, type Subject } from './scene';
import type { RollBackPlacement, SetPlacement } from './schemas';

export interface WayBack {
  change: SetPlacement | RollBackPlacement;
  /** What it restores, as a sentence. */
  summary: string;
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
      summary: `Rolling back restores this workload's earlier terms: ${formatAffinity(previous.template)}.`,
    };
  }
  if (!previous || !record) return undefined;
  return {
    change: { type: 'set-placement', namespace, from: record.scheduling, to: record.previous },
    summary: `Rolling back restores the namespace's earlier terms, for all its workloads: ${formatAffinity(record.previous)}.`,
  };
}

export function planRollBackPlacement(scene: Scene, subject: Subject): Plan {
  const { workload } = subject;
  const plan = emptyPlan(`Roll back ${labelOf(workload)} of namespace ${scene.namespace.metadata.name}`, '');
  const record = readable(workload.record);
  if (record?.previous?.level !== 'workload') {
    return {
      ...plan,
      notes: [{ kind: 'no-way-back', message: 'It has no earlier terms of its own to go back to.' }],
    };
  }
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
  const inSync = sameTemplate(restored, targetOf(restored, namespaceRule(scene)));
  const notes = inSync
    ? []
    : [{ kind: 'out-of-sync', message: 'It will be out of sync again, as it was before.' }];
  const fields = ruleFields(ownOf(workload).scheduling, own.scheduling);
  return withMoves({ ...plan, fields, notes }, [{ ...subject, own, target }], scene);
}
