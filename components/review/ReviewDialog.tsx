import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import Checkbox from '@mui/material/Checkbox';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogTitle from '@mui/material/DialogTitle';
import FormControlLabel from '@mui/material/FormControlLabel';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useActions } from '@/components/data/actions';
import { SLOW } from '@/components/data/api';
import { ActionButton } from '@/components/ui/ActionButton';
import { QueryError } from '@/components/ui/StateNotice';
import type { Change } from '@/lib/api/changes';
import { applyObstacle, type Review } from '@/lib/api/review';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { Consents, useConsents } from './Consents';
import { ReasonField } from './ReasonField';
import { ReviewBody } from './ReviewBody';
import type { ReviewRequest } from './request';

interface Props {
  request: ReviewRequest;
  onApplied: (result: { message: string; warnings: string[] }) => void;
  onClose: () => void;
}

const NO_ANSWER =
  'Nodedeck did not answer, so the change may or may not have been made. Applying it again is safe.';

export default function ReviewDialog({ request, onApplied, onClose }: Props): ReactNode {
  const { cluster } = request;
  const actions = useActions();
  const client = useQueryClient();
  const [change, setChange] = useState<Change>(request.change);
  const [reason, setReason] = useState('');
  const queryKey = ['review', cluster, change];

  const preview = useQuery({
    queryKey,
    staleTime: Infinity,
    gcTime: 0,
    // Each review must have objects of its own, since a tick belongs to one of them.
    structuralSharing: false,
    // While a choice is reviewed, its box stays where it is and keeps the focus.
    placeholderData: keepPreviousData,
    async queryFn() {
      const result = await actions.preview({ cluster, change });
      if (result.status === 'failed') throw new Error(result.message);
      request.onBlocked?.(result.review.blockers);
      return result.review;
    },
  });
  const review = preview.data;
  const consents = useConsents(review && !applyObstacle(review) ? review : undefined);

  const apply = useMutation({
    mutationFn: ({ id, digest }: Review) =>
      actions.apply({ cluster, change, id, digest, reason, ...consents.given }),
    onSuccess(result) {
      if (result.status === 'applied') {
        void client.invalidateQueries({ queryKey: [SLOW] });
        onApplied(result);
      }
      if (result.status !== 'reviewed') return;
      client.setQueryData(queryKey, result.review);
      request.onBlocked?.(result.review.blockers);
    },
  });

  const override = (next: Change): void => {
    apply.reset();
    setChange(next);
  };
  return (
    <Dialog open maxWidth="md" onClose={apply.isPending ? undefined : onClose}>
      <DialogTitle sx={{ pb: 0 }}>Review changes</DialogTitle>
      <Typography color="textSecondary" sx={{ px: 3, pb: 1.5 }}>
        {review ? `${review.title} in` : 'Checking'} {clusterKey(cluster)}
      </Typography>
      <DialogContent
        dividers
        aria-busy={preview.isFetching}
        sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: 'minmax(0, 1fr)' }}
      >
        <QueryError query={preview} />
        {apply.error && <Alert severity="error">{NO_ANSWER}</Alert>}
        {apply.data?.status === 'reviewed' && (
          <Alert severity="warning">
            The cluster has changed since the review, so nothing was written. This is the new review.
          </Alert>
        )}
        {apply.data?.status === 'failed' && (
          <Alert severity="error">
            {apply.data.message}
            {(apply.data.standing.length > 0 ? apply.data.standing : ['Nothing was changed.']).map((line) => (
              <div key={line}>{line}</div>
            ))}
          </Alert>
        )}
        {preview.isPending && <Skeleton variant="rounded" height={160} />}
        {review && <ReviewBody review={review} onOverride={override} />}
        {review?.options.map(({ label, checked, toggled }, index) => (
          <FormControlLabel
            key={index}
            label={label}
            control={
              <Checkbox
                checked={toggled === change ? !checked : checked}
                onChange={() => preview.isPlaceholderData || override(toggled)}
              />
            }
          />
        ))}
      </DialogContent>
      <Consents {...consents} />
      <DialogActions>
        <ReasonField value={reason} onChange={setReason} />
        <Button autoFocus disabled={apply.isPending} onClick={onClose}>
          Back
        </Button>
        <ActionButton
          variant="contained"
          color={consents.required.length > 0 ? 'error' : 'primary'}
          loading={apply.isPending}
          obstacle={
            review && !preview.isPlaceholderData
              ? (applyObstacle(review) ?? consents.obstacle)
              : 'The review is not ready.'
          }
          onClick={() => review && apply.mutate(review)}
        >
          Apply
        </ActionButton>
      </DialogActions>
    </Dialog>
  );
}
