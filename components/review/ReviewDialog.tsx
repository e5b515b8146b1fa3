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
import { useMemo, useState, type ReactNode } from 'react';
import { useActions } from '@/components/data/actions';
import { SLOW } from '@/components/data/api';
import { GitSection } from '@/components/git/GitSection';
import { useProposal } from '@/components/git/useProposal';
import { ActionButton } from '@/components/ui/ActionButton';
import { QueryError } from '@/components/ui/StateNotice';
import type { ApplyRequest, Change } from '@/lib/api/changes';
import { asProposed } from '@/lib/api/git';
import { applyObstacle, type Review } from '@/lib/api/review';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { ChangePicture } from './ChangePicture';
import { Consents, useConsents } from './Consents';
import { ReasonField } from './ReasonField';
import { ReviewBody } from './ReviewBody';
import type { Delivered, ReviewRequest } from './request';

interface Props {
  request: ReviewRequest;
  onApplied: (result: Delivered) => void;
  onClose: () => void;
}

const NO_ANSWER =
  'Nodedeck did not answer, so the change may or may not have been made. Applying it again is safe.';

const blockersOf = (review: Review): Review['blockers'] =>
  (review.isInGit ? asProposed(review) : review).blockers;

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
      request.onBlocked?.(blockersOf(result.review));
      return result.review;
    },
  });
  const [isDirect, setDirect] = useState(false);
  const renew = (next: Review): void => {
    client.setQueryData(queryKey, next);
    request.onBlocked?.(blockersOf(next));
  };
  const proposal = useProposal(
    { cluster, change },
    preview.isPlaceholderData ? undefined : preview.data,
    (result) => {
      if (result.status === 'reviewed') renew(result.review);
      if (result.status !== 'proposed') return;
      void client.invalidateQueries({ queryKey: [SLOW] });
      const { number, url, isNew, warnings } = result;
      onApplied({
        message: isNew ? `Opened pull request ${number}` : `Pull request ${number} has this change already`,
        url,
        warnings,
      });
    },
  );
  const proposes = proposal.isOffered && !isDirect;
  const review = useMemo(
    () => (preview.data && proposes ? asProposed(preview.data) : preview.data),
    [preview.data, proposes],
  );
  const consents = useConsents(review && !applyObstacle(review) ? review : undefined);

  const apply = useMutation({
    mutationFn: (sent: ApplyRequest) => actions.apply(sent),
    onSuccess(result) {
      if (result.status === 'applied') {
        void client.invalidateQueries({ queryKey: [SLOW] });
        onApplied(result);
      }
      if (result.status === 'reviewed') renew(result.review);
    },
  });

  const override = (next: Change): void => {
    apply.reset();
    setChange(next);
  };
  const sending = proposes ? proposal.send : apply;
  const isReady = !!review && !preview.isPlaceholderData && (!proposes || !!proposal.files?.data);
  const isUndone = !proposes && !!review?.warnings.some(({ kind }) => kind === 'gitops');
  return (
    <Dialog open maxWidth="md" onClose={sending.isPending ? undefined : onClose}>
      <DialogTitle sx={{ pb: 0 }}>Review changes</DialogTitle>
      <Typography color="textSecondary" sx={{ px: 3, pb: 1.5 }}>
        {review ? `${review.title} in` : 'Checking'} {clusterKey(cluster)}
      </Typography>
      <DialogContent
        dividers
        aria-busy={preview.isFetching || !!proposal.files?.isFetching}
        sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: 'minmax(0, 1fr)' }}
      >
        <QueryError query={preview} />
        {apply.error && <Alert severity="error">{NO_ANSWER}</Alert>}
        {proposes && proposal.send.error && <Alert severity="error">{proposal.send.error.message}</Alert>}
        {sending.data?.status === 'moved' && (
          <Alert severity="warning">
            The branch has moved since the review, so nothing was proposed. These are the files as they are
            now.
          </Alert>
        )}
        {sending.data?.status === 'reviewed' && (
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
        {review && (
          <ReviewBody
            review={review}
            onOverride={override}
            picture={review.picture && <ChangePicture {...review.picture} />}
            opensFiles={isUndone && !isDirect}
            git={proposal.files && !isDirect && <GitSection query={proposal.files} />}
          />
        )}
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
        <Button autoFocus disabled={sending.isPending} onClick={onClose}>
          Back
        </Button>
        {proposal.isOffered && (
          <Button disabled={sending.isPending} onClick={() => setDirect(!isDirect)} sx={{ flex: 'none' }}>
            {isDirect ? 'Propose instead' : 'Apply directly…'}
          </Button>
        )}
        <ActionButton
          variant="contained"
          color={consents.required.length > 0 ? 'error' : 'primary'}
          loading={sending.isPending}
          sx={{ flex: 'none' }}
          obstacle={isReady ? (applyObstacle(review) ?? consents.obstacle) : 'The review is not ready.'}
          onClick={() =>
            review &&
            sending.mutate({
              cluster,
              change,
              id: review.id,
              digest: review.digest,
              reason,
              ...consents.given,
            })
          }
        >
          {proposes ? 'Propose change' : 'Apply'}
        </ActionButton>
      </DialogActions>
    </Dialog>
  );
}
