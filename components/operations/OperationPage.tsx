'use client';

import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Skeleton from '@mui/material/Skeleton';
import { useMutation } from '@tanstack/react-query';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { useActions, valueOf } from '@/components/data/actions';
import { useFrequent } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { ActionButton } from '@/components/ui/ActionButton';
import { ConfirmDialog } from '@/components/ui/ConfirmDialog';
import { PageHeader } from '@/components/ui/PageHeader';
import { QueryError } from '@/components/ui/StateNotice';
import { rootUrl } from '@/lib/api/route-url';
import type { OperationRequest, SteerRequest } from '@/lib/features/operations/schemas';
import type { OperationDetail, StepView } from '@/lib/features/operations/view';
import { HaltNotice } from './HaltNotice';
import { OperationFacts } from './OperationFacts';
import { PhaseStatus } from './PhaseStatus';
import { Waves } from './Waves';

const OperationReview = lazy(() => import('./review/OperationReview'));

interface Question {
  title: string;
  confirmLabel: string;
  text: string;
  request: SteerRequest;
}

const toCancel = ({ id, title }: OperationDetail): Question => ({
  title: `Cancel “${title}”?`,
  confirmLabel: 'Cancel operation',
  text: 'No more steps will start, and a drain stops. Nothing is undone: Cluster API finishes a rollout that has begun, cordoned nodes stay cordoned, and the groups of a ClusterClass that wait for their upgrade go on waiting.',
  request: { action: 'cancel', operation: id },
});

const toSkip = ({ id }: OperationDetail, { title, cluster, index }: StepView): Question => ({
  title: `Skip “${title}” in ${cluster}?`,
  confirmLabel: 'Skip step',
  text: 'The group stays as it is now, and the operation goes on with its next steps, in the other clusters too. If the fault is not particular to this group, they will meet it as well.',
  request: { action: 'skip', operation: id, step: index },
});

function Details({ operation }: { operation: OperationDetail }): ReactNode {
  const { id, title, type, phase, steps, distrust, endedAt, canRollBack, hasRunner, namespace } = operation;
  const actions = useActions();
  const [reviewed, setReviewed] = useState<{ request: OperationRequest; label: string }>();
  const [question, setQuestion] = useState<Question>();
  const steer = useMutation({
    mutationFn: (request: SteerRequest) => valueOf(actions.steerOperation(request)),
  });
  const obstacle = useWriteObstacle('management')() ?? (distrust && 'It is not verified.');
  const awaiting = steps.filter(({ waitsFor }) => waitsFor === 'approval');
  const goOn = phase === 'halted' ? 'Resume' : awaiting.length > 0 && 'Approve';
  const skipButton = (step: StepView): ReactNode =>
    !step.endedAt && (
      <ActionButton color="inherit" obstacle={obstacle} onClick={() => setQuestion(toSkip(operation, step))}>
        Skip
      </ActionButton>
    );

  const buttons = type !== 'drain' && (
    <>
      <ActionButton
        obstacle={obstacle || (!canRollBack && 'None of the steps that were taken can be undone.')}
        onClick={() => setReviewed({ request: { type: 'roll-back', operation: id }, label: 'Roll back' })}
      >
        Roll back
      </ActionButton>
      {!endedAt && (
        <ActionButton obstacle={obstacle} onClick={() => setQuestion(toCancel(operation))}>
          Cancel
        </ActionButton>
      )}
      {goOn && (
        <ActionButton
          variant="contained"
          obstacle={obstacle}
          onClick={() => setReviewed({ request: { type: 'continue', operation: id }, label: goOn })}
        >
          {goOn}
        </ActionButton>
      )}
    </>
  );

  return (
    <>
      <PageHeader title={title} actions={buttons} />
      <Box role="status" sx={{ mt: -1.5, fontWeight: 600 }}>
        <PhaseStatus {...operation} />
      </Box>
      <OperationFacts {...operation} />
      {steer.error && <Alert severity="error">{steer.error.message}</Alert>}
      {distrust && (
        <Alert severity="error">
          {distrust} To remove it, run{' '}
          <code>
            kubectl -n {namespace} delete configmap -l nodedeck.dev/operation={id}
          </code>
          .
        </Alert>
      )}
      {hasRunner === false && (
        <Alert severity="warning">
          No console is running this operation. It goes on when one runs that has the key, and the kubeconfig
          user, with which it was started.
        </Alert>
      )}
      {!endedAt && steps.map((step) => <HaltNotice key={step.index} step={step} action={skipButton(step)} />)}
      {awaiting.map((step) => (
        <Alert key={step.index} severity="info" action={skipButton(step)}>
          “{step.title}” in {step.cluster} waits for an approval. Press Approve to review it.
        </Alert>
      ))}
      <Waves {...operation} />
      {question && (
        <ConfirmDialog
          title={question.title}
          confirmLabel={question.confirmLabel}
          cancelLabel="Back"
          onCancel={() => setQuestion(undefined)}
          onConfirm={() => {
            steer.mutate(question.request);
            setQuestion(undefined);
          }}
        >
          {question.text}
        </ConfirmDialog>
      )}
      <Suspense>
        {reviewed && (
          <OperationReview
            {...reviewed}
            onClose={() => setReviewed(undefined)}
            onStarted={() => setReviewed(undefined)}
          />
        )}
      </Suspense>
    </>
  );
}

export function OperationPage({ id }: { id: string }): ReactNode {
  const query = useFrequent(rootUrl('operations/:id', { id }));
  return (
    <>
      {!query.data && <PageHeader title="Operation" />}
      <QueryError query={query} />
      {query.isPending && <Skeleton variant="rounded" height={160} />}
      {query.data && <Details operation={query.data} />}
    </>
  );
}
