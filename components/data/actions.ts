import { createContext, use } from 'react';
import type { Actions } from '@/lib/api/actions';
import type { Outcome } from '@/lib/api/operations';

/** The server actions, handed down by the layout, since components do not import from app/. */
export const ActionsContext = createContext<Actions | undefined>(undefined);

export function useActions(): Actions {
  const actions = use(ActionsContext);
  if (!actions) throw new Error('This component belongs inside Providers.');
  return actions;
}

/** For a query or a mutation, which shows a failure as its error. */
export async function valueOf<Value>(answer: Promise<Outcome<Value>>): Promise<Value> {
  const outcome = await answer.catch(() => {
    throw new Error('Nodedeck did not answer. Check that it is still running, and try again.');
  });
  if (outcome.status === 'failed') throw new Error(outcome.message);
  return outcome.value;
}
