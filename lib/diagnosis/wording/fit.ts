import { upperFirst } from 'es-toolkit';
import { describeNoFit } from '@/lib/scheduling/reasons';
import type { FitReason } from '@/lib/diagnosis/group-fit';

function clauseFor(reason: FitReason): string {
  if (reason.kind === 'room-unknown') return 'the room on its nodes is not known';
  if (reason.kind === 'new-node-unknown') return 'too little is known of the size and labels of a new node';
  return describeNoFit(reason);
}

export function describeFitReason(reason: FitReason): string {
  const clause = clauseFor(reason);
  return reason.onNewNode ? `On a new node, ${clause}` : upperFirst(clause);
}
