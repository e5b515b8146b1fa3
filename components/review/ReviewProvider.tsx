import Alert from '@mui/material/Alert';
import Link from '@mui/material/Link';
import Snackbar from '@mui/material/Snackbar';
import { useIsMutating } from '@tanstack/react-query';
import { createContext, lazy, Suspense, use, useState, type ReactNode } from 'react';
import { useBackGuard } from '@/components/ui/back-guard';
import type { Delivered, ReviewRequest } from './request';

const ReviewContext = createContext<(request: ReviewRequest) => void>(() => undefined);
const ReviewDialog = lazy(() => import('./ReviewDialog'));

/** Opens "Review changes" for a change. Only an operation writes in another way. */
export function useReview(): (request: ReviewRequest) => void {
  return use(ReviewContext);
}

export function ReviewProvider({ children }: { children: ReactNode }): ReactNode {
  const [request, setRequest] = useState<ReviewRequest>();
  const isApplying = useIsMutating() > 0;
  const [outcome, setOutcome] = useState<Delivered>();
  useBackGuard(!!request, () => {
    if (!isApplying) setRequest(undefined);
  });
  const dismiss = (): void => setOutcome(undefined);
  return (
    <ReviewContext value={setRequest}>
      {children}
      {request && (
        <Suspense>
          <ReviewDialog
            request={request}
            onClose={() => setRequest(undefined)}
            onApplied={(result) => {
              setRequest(undefined);
              setOutcome(result);
              request.onApplied?.();
            }}
          />
        </Suspense>
      )}
      {outcome && (
        <Snackbar
          open
          autoHideDuration={outcome.warnings.length > 0 || outcome.url ? null : 5000}
          onClose={(_, reason) => reason === 'timeout' && dismiss()}
        >
          <Alert
            role="status"
            variant="filled"
            severity={outcome.warnings.length > 0 ? 'warning' : 'success'}
            onClose={dismiss}
            sx={{ py: 0.5 }}
          >
            {[`${outcome.message}.`, ...outcome.warnings].join(' ')}{' '}
            {outcome.url && (
              <Link href={outcome.url} target="_blank" rel="noreferrer" color="inherit" underline="always">
                Show it
              </Link>
            )}
          </Alert>
        </Snackbar>
      )}
    </ReviewContext>
  );
}
