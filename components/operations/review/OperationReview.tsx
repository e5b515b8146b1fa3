import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogTitle from '@mui/material/DialogTitle';
import LinearProgress from '@mui/material/LinearProgress';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import { useMutation } from '@tanstack/react-query';
import { sumBy } from 'es-toolkit';
import { useRouter } from 'next/navigation';
import { useMemo, useState, type ReactNode } from 'react';
import { useActions, valueOf } from '@/components/data/actions';
import { Consents, useConsents } from '@/components/review/Consents';
import { ReasonField } from '@/components/review/ReasonField';
import { ActionButton } from '@/components/ui/ActionButton';
import { useBackGuard } from '@/components/ui/back-guard';
import { QueryError } from '@/components/ui/StateNotice';
import { Status } from '@/components/ui/Status';
import { consentsOf, type PlanOutline } from '@/lib/api/operations';
import { pageUrl } from '@/lib/api/urls';
import { count } from '@/lib/base/text';
import { machinesDestroyedBy } from '@/lib/features/operations/risks';
import type { OperationRequest } from '@/lib/features/operations/schemas';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { formatAge } from '@/lib/kube/duration';
import { isAlarming, isBlocker } from '@/lib/plan/finding';
import { StepReviews } from './StepReviews';
import { useOperationReview, type OperationReviewState } from './useOperationReview';

interface Props {
  request: OperationRequest;
  label?: string;
  /** The operation's page then takes the form's place in the browser's history, so that Back does not open it again. */
  isOverForm?: boolean;
  onStarted?: () => void;
  onClose: () => void;
}

function obstacleTo(
  { plan: { data }, reviews, failures, isComplete }: OperationReviewState,
  request: OperationRequest,
): string | undefined {
  if (failures.length > 0) return 'Not every step could be reviewed.';
  if (!data || !isComplete) return 'The review is not ready.';
  if (data.findings.some(isBlocker) || reviews.some(({ review }) => review?.blockers.length))
    return 'The operation is refused as it stands.';
  return data.steps.length === 0 && request.type !== 'continue' ? 'There is nothing to do.' : undefined;
}

function overview(
  { steps }: PlanOutline,
  { reviews, isComplete }: OperationReviewState,
  request: OperationRequest,
): string {
  if (steps.length === 0)
    return request.type === 'continue'
      ? 'The halted steps have been written already, so there is nothing to review. Their deadlines start anew.'
      : 'There is nothing to do.';
  const clusters = new Set(steps.map(({ cluster }) => clusterKey(cluster))).size;
  const scope = `${count(steps.length, 'step')} in ${count(clusters, 'cluster')}`;
  if (!isComplete) return `Reviewing ${scope}: ${reviews.length} done.`;
  const machines = sumBy(reviews, ({ review }) => machinesDestroyedBy(review?.effects ?? []));
  return `${scope}. ${count(machines, 'machine is', 'machines are')} replaced or removed in all.`;
}

/** The one review of all steps. Each step is reviewed again just before it runs. */
export default function OperationReview({
  request,
  label = 'Start',
  isOverForm,
  onStarted,
  onClose,
}: Props): ReactNode {
  const actions = useActions();
  const router = useRouter();
  const [reason, setReason] = useState('');
  const state = useOperationReview(request);
  const { plan, reviews, failures, isComplete } = state;
  const outline = plan.data;
  const obstacle = obstacleTo(state, request);
  const consents = useConsents(
    useMemo(
      () => (outline && !obstacle ? consentsOf(outline, reviews) : undefined),
      [outline, obstacle, reviews],
    ),
  );
  const start = useMutation({
    mutationFn({ id, digest }: PlanOutline) {
      const approvals = reviews.map(({ review, git, ...approval }) => approval);
      const { accepted = [], typedName } = consents.given;
      return valueOf(actions.startOperation({ request, id, digest, approvals, accepted, typedName, reason }));
    },
    onSuccess(id) {
      onStarted?.();
      if (isOverForm) router.replace(pageUrl.operation(id));
      else if (request.type !== 'continue') router.push(pageUrl.operation(id));
    },
  });
  const isBusy = start.isPending || start.isSuccess;
  useBackGuard(!isBusy, onClose);
  const problems = start.error ? [start.error.message] : failures;
  const reviewAgain = (): void => {
    start.reset();
    void plan.refetch();
  };

  return (
    <Dialog open maxWidth="md" onClose={isBusy ? undefined : onClose}>
      <DialogTitle sx={{ pb: 0 }}>Review operation</DialogTitle>
      <Typography color="textSecondary" sx={{ px: 3, pb: 1.5 }}>
        {outline?.title ?? 'Planning the steps'}
      </Typography>
      <DialogContent
        dividers
        aria-busy={!isComplete && problems.length === 0 && !plan.error}
        sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: 'minmax(0, 1fr)' }}
      >
        <QueryError query={plan} />
        {problems.length > 0 && (
          <Alert
            severity="error"
            action={
              <Button color="inherit" onClick={reviewAgain}>
                Review again
              </Button>
            }
          >
            {problems.map((problem) => (
              <div key={problem}>{problem}</div>
            ))}
          </Alert>
        )}
        {plan.isPending && <Skeleton variant="rounded" height={160} />}
        {outline && (
          <>
            <Typography component="h3" sx={{ fontWeight: 600, fontSize: '1rem' }}>
              {overview(outline, state, request)}
            </Typography>
            {!isComplete && failures.length === 0 && (
              <LinearProgress
                aria-label="Steps reviewed"
                variant="determinate"
                value={(100 * reviews.length) / (outline.steps.length || 1)}
              />
            )}
            {outline.findings.map((finding) =>
              isBlocker(finding) || isAlarming(finding) ? (
                <Alert key={finding.message} severity={isBlocker(finding) ? 'error' : 'warning'}>
                  {finding.message}
                </Alert>
              ) : (
                <Status key={finding.message} tone="info">
                  {finding.message}
                </Status>
              ),
            )}
            <StepReviews plan={outline} reviews={reviews} />
            <Status tone="info">
              Each step is reviewed again just before it runs, and anything worse than this halts the
              operation. Steps take the rights of {outline.actor}, for {formatAge(outline.termSeconds * 1000)}{' '}
              at most.
              {outline.window && ` They start only ${outline.window}.`}
            </Status>
          </>
        )}
      </DialogContent>
      <Consents {...consents} />
      <DialogActions>
        <ReasonField value={reason} onChange={setReason} />
        <Button autoFocus disabled={isBusy} onClick={onClose}>
          Back
        </Button>
        <ActionButton
          variant="contained"
          color={consents.required.length > 0 || consents.confirmName ? 'error' : 'primary'}
          loading={isBusy}
          obstacle={obstacle ?? consents.obstacle}
          onClick={() => outline && start.mutate(outline)}
        >
          {label}
        </ActionButton>
      </DialogActions>
    </Dialog>
  );
}
