import { blueprintOf } from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { isBlocker, type Finding } from '@/lib/plan/finding';
import type { FieldChange } from '@/lib/plan/proposal';
import { planRollBack } from './roll-back';
import { describeBlueprints } from './describe';
import { historyLimitOf } from './ended-revisions';
import { MOST_REVISIONS, type History, type PastRevision } from './record';
import { withoutSecrets } from './secret-variables';
import type { Listing } from '@/lib/kube/listing';
import { describeNothingToRollBack } from './wording';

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

/** A rollback can be refused by the rules of other features, so the caller brings the wording of them all. */
export function toRevisionRow(
  group: Group,
  revision: PastRevision,
  snapshot: ClusterSnapshot,
  describeFinding: (finding: Finding) => string,
): RevisionRow {
  const { number, fullyReady, ready, desired, replacedAt, replacedBy, blueprint, successor } = revision;
  const { findings, writes } = planRollBack(group, revision, snapshot).plan;
  const refusal = findings.find(isBlocker);
  const unchanged =
    writes.length === 0 ? describeNothingToRollBack({ hasUnrecordedVariables: !!blueprint.withheld }) : null;
  return {
    number,
    fullyReady,
    ready,
    desired,
    replacedAt,
    replacedBy,
    changes: describeBlueprints(group, snapshot, blueprint, successor),
    obstacle: refusal ? describeFinding(refusal) : unchanged,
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
