import { notifyManager, useQueryClient, type QueryClient } from '@tanstack/react-query';
import { useCallback, useSyncExternalStore, type ReactNode } from 'react';
import { LIVE, RequestRefused, SLOW } from '@/components/data/api';
import { Status, type Tone } from '@/components/ui/Status';
import { stringAt } from '@/lib/base/path';

const TONES = { Live: 'good', Connecting: 'waiting', Stale: 'warning' } satisfies Record<string, Tone>;

function connectionOf(client: QueryClient): keyof typeof TONES {
  const states = client
    .getQueryCache()
    .findAll({ predicate: ({ queryKey: [kind] }) => kind === LIVE || kind === SLOW, type: 'active' })
    // A refusal, such as a 404, is an answer too, and its own panel shows it.
    .filter(({ state }) => !(state.error instanceof RequestRefused))
    .map(({ state }) => (state.error ? 'stale' : state.data ? stringAt(state.data, ['state']) : 'loading'));
  if (states.includes('stale')) return 'Stale';
  return states.includes('loading') || states.length === 0 ? 'Connecting' : 'Live';
}

/** The worst state among the answers on the page. */
export function LiveIndicator(): ReactNode {
  const client = useQueryClient();
  const subscribe = useCallback(
    (notify: () => void) => client.getQueryCache().subscribe(notifyManager.batchCalls(notify)),
    [client],
  );
  const connection = useSyncExternalStore(
    subscribe,
    () => connectionOf(client),
    () => 'Connecting' as const,
  );
  return (
    <span role="status" aria-label="Connection">
      <Status tone={TONES[connection]}>{connection}</Status>
    </span>
  );
}
