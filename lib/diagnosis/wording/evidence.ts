import { describeSubjects } from '@/lib/plan/wording';
import type { EvidenceDetail } from '@/lib/diagnosis/evidence';
import { podList } from './phrases';

function describeRule({ behavior, order, pods }: EvidenceDetail & { kind: 'drain-rule' }): string {
  if (behavior === 'Skip')
    return `Skip: the drain leaves ${podList(pods)} running until the machine is destroyed.`;
  return behavior === 'WaitCompleted'
    ? `WaitCompleted: the drain waits for ${podList(pods)}, and does not evict.`
    : `Drain with order ${order}: the drain evicts ${podList(pods)} once all pods of a lower order are gone.`;
}

export function describeEvidence(detail: EvidenceDetail): string {
  switch (detail.kind) {
    case 'condition': {
      const { type, status, reason, message } = detail.condition;
      return `${type}=${status}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`;
    }
    case 'field':
      return `${detail.path}: ${[detail.value ?? 'not set'].flat().join(', ')}`;
    case 'annotation':
      return `Annotation ${detail.key}${detail.value === undefined ? '' : `: ${detail.value}`}`;
    case 'reference':
      return `Refers to ${describeSubjects([detail.target])}`;
    case 'scale-up-backoff':
      return `${detail.nodeGroup}: scale-up is in Backoff`;
    case 'message':
      return detail.text;
    case 'drain-rule':
      return describeRule(detail);
    case 'needs-new-node':
      return 'Pending. No node of this group has room for it, and a new one would.';
  }
}
