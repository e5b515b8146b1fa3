import Typography from '@mui/material/Typography';
import { compact } from 'es-toolkit';
import type { ReactNode } from 'react';
import { count, plural } from '@/lib/base/text';
import type { OperationView } from '@/lib/features/operations/view';
import { formatAge } from '@/lib/kube/duration';

const moment = (time: string): string =>
  new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

export function OperationFacts(operation: OperationView): ReactNode {
  const { id, startedBy, createdAt, endedAt, cancelledBy, reason, actor, approvedUntil, distrust } =
    operation;
  const { window, opensAt, secondsLeft, hiddenSteps } = operation;
  const sentences = [
    startedBy && createdAt && `${startedBy} started the operation ${id} on ${moment(createdAt)}.`,
    reason && `The reason was: “${reason}”.`,
    endedAt &&
      (cancelledBy
        ? `${cancelledBy} cancelled it on ${moment(endedAt)}.`
        : `It ended on ${moment(endedAt)}.`),
    !endedAt &&
      !distrust &&
      approvedUntil &&
      `Its steps take the rights of ${actor} until ${moment(approvedUntil)}.`,
    !endedAt && window && `Steps start only ${window}.`,
    opensAt && `The window opens on ${moment(opensAt)}.`,
    secondsLeft !== null && `At the pace so far, the rest takes about ${formatAge(secondsLeft * 1000)}.`,
    hiddenSteps > 0 &&
      `${count(hiddenSteps, 'more step')} ${plural(hiddenSteps, 'is', 'are')} in clusters that you may not see.`,
  ];
  return <Typography color="textSecondary">{compact(sentences).join(' ')}</Typography>;
}
