import { blueprintOf } from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { FieldChange } from '@/lib/changes/plan';
import { planRollBack } from '@/lib/changes/rollout/roll-back';
import { describeBlueprints } from '@/lib/history/describe';
import { historyLimitOf } from '@/lib/history/outgoing';
import { MOST_REVISIONS, type History, type PastRevision } from '@/lib/history/record';
import { withoutSecrets } from '@/lib/history/withheld';
import type { Listing } from '@/lib/listing';

export interface RevisionRow extends Pick<
  PastRevision,
  'number' | 'fullyReady' | 'ready' | 'desired' | 'replacedAt' | 'replacedBy'
> {
  /** From this revision to the one that replaced it. */
  changes: FieldChange[];
  /** Why the group cannot be rolled back to it. */
  obstacle: string | null;
}

export interface HistoryFacts {
  current: number | null;
  /** How many revisions are kept, besides the last fully Ready one. */
  keeps: number;
  /** What has changed since the last recorded change, by other means. */
  unrecorded: FieldChange[];
}

export type HistoryListing = Listing<RevisionRow> & HistoryFacts;

export function toRevisionRow(group: Group, revision: PastRevision, snapshot: ClusterSnapshot): RevisionRow {
  const { number, fullyReady, ready, desired, replacedAt, replacedBy, blueprint, successor } = revision;
  const { blockers, writes } = planRollBack(group, revision, snapshot);
  const same = blueprint.withheld
    ? 'The group is like this now, in all that is recorded.'
    : 'The group is like this now.';
  return {
    number,
    fullyReady,
    ready,
    desired,
    replacedAt,
    replacedBy,
    changes: describeBlueprints(group, snapshot, blueprint, successor),
    obstacle: blockers[0]?.message ?? (writes.length === 0 ? same : null),
  };
}

export function toHistoryFacts(group: Group, snapshot: ClusterSnapshot, history?: History): HistoryFacts {
  const scope = { group, objects: snapshot.objects };
  const latest = history?.revisions.find(({ number }) => number === history.current - 1);
  return {
    current: history?.current ?? null,
    keeps: Math.min(historyLimitOf(scope), MOST_REVISIONS),
    unrecorded: latest
      ? describeBlueprints(group, snapshot, latest.successor, withoutSecrets(blueprintOf(scope)))
      : [],
  };
}
