import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Freshness } from '@/lib/kube/listing';
import { Age } from './Age';

/** Says when data is old, incomplete or out of bounds. `subject` is plural: "Nodes". */
export function StateNotice({
  subject,
  freshness,
}: {
  subject: string;
  freshness: Freshness | undefined;
}): ReactNode {
  const { state, reason, since, listed } = freshness ?? {};
  switch (state) {
    case 'loading':
      return listed ? (
        <Alert
          severity="info"
          role="status"
        >{`${subject} are being listed: ${listed.toLocaleString('en')} so far.`}</Alert>
      ) : null;
    case 'stale':
      return (
        <Alert severity="warning">
          {since ? (
            <>
              {subject} are stale: last updated <Age since={since} /> ago.
            </>
          ) : (
            `${subject} are out of reach.`
          )}{' '}
          {reason}
        </Alert>
      );
    case 'forbidden':
      return <Alert severity="warning">{`${subject} cannot be shown: access is missing. ${reason}`}</Alert>;
    case 'partial':
      return <Alert severity="info">{`${subject} may be incomplete. ${reason}`}</Alert>;
    case 'absent':
      return <Alert severity="info">{reason}</Alert>;
    default:
      return null;
  }
}

/** A failed request, with the age of what is still on screen, and a retry. */
export function QueryError({ query }: { query: UseQueryResult }): ReactNode {
  if (!query.error) return null;
  return (
    <Alert
      severity="error"
      action={
        <Button color="inherit" loading={query.isFetching} onClick={() => void query.refetch()}>
          Retry
        </Button>
      }
    >
      {query.error.message}{' '}
      {query.data !== undefined && (
        <>
          This is stale: last updated <Age since={query.dataUpdatedAt} /> ago.
        </>
      )}
    </Alert>
  );
}
