import Alert from '@mui/material/Alert';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { EmptyState } from '@/components/ui/EmptyState';
import { QueryError, StateNotice } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { groupNeed } from '@/lib/capi/rights';
import { count } from '@/lib/base/text';
import { ChangeList, RevisionTable } from './RevisionTable';

interface Props {
  group: { name: string; kind: string; topology: boolean };
  /** Whether the other tabs hold edits, which a rollback would throw away. */
  dirty: boolean;
  onRolledBack: () => void;
  readAgainOn?: unknown[];
}

export default function HistoryTab({ group, dirty, onRolledBack, readAgainOn }: Props): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const obstacle =
    useWriteObstacle('management')(groupNeed('patch', group, cluster.name)) ??
    (dirty && 'Save or discard your edits in the other tabs first.');
  const query = useOnce(
    clusterUrl(cluster, 'groups/:group/history', { group: group.name, kind: group.kind }),
    readAgainOn,
  );
  const { data } = query;
  if (!data) return query.error ? <QueryError query={query} /> : <Skeleton variant="rounded" height={120} />;
  if (data.total === null) return <StateNotice subject="Earlier revisions" freshness={data} />;

  const rollBack = (revision: number): void =>
    review({ cluster, change: { type: 'roll-back', group, revision }, onApplied: onRolledBack });
  return (
    <>
      <Typography variant="body2" color="textSecondary">
        The group is at revision {data.current}. Nodedeck keeps {count(data.keeps, 'earlier revision')}, and
        always the last one that was fully Ready.
      </Typography>
      {data.unrecorded.length > 0 && (
        <Alert severity="info">
          These have changed since then without a record, such as through Git or with kubectl:
          <ChangeList changes={data.unrecorded} />
        </Alert>
      )}
      {data.total > 0 ? (
        <RevisionTable rows={data.items} obstacle={obstacle} onRollBack={rollBack} />
      ) : (
        <EmptyState title="No earlier revisions">
          One is recorded whenever the group gets another template, version or failure domain. A change from
          outside Nodedeck counts only while the timeline is recorded.
        </EmptyState>
      )}
    </>
  );
}
