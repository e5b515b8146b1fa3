import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogTitle from '@mui/material/DialogTitle';
import Skeleton from '@mui/material/Skeleton';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { QueryError } from './StateNotice';

interface Props {
  title: string;
  queries: UseQueryResult[];
  onClose: () => void;
  children?: ReactNode;
}

/** A dialog for something that has to be fetched: its outline, or the failure, until it is there. */
export function QueryDialog({ title, queries, onClose, children }: Props): ReactNode {
  const failed = queries.find(({ error }) => error);
  const loading = queries.some(({ isPending }) => isPending);
  return (
    <Dialog open maxWidth="md" onClose={onClose}>
      <DialogTitle>{title}</DialogTitle>
      <DialogContent dividers aria-busy={loading}>
        {failed ? (
          <QueryError query={failed} />
        ) : loading ? (
          <Skeleton variant="rounded" height="60vh" />
        ) : (
          children
        )}
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Close</Button>
      </DialogActions>
    </Dialog>
  );
}
