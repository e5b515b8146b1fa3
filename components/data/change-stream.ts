/** The server's "changed" signal. Browsers allow six connections to a host, so all tabs share one stream. */
import type { Query, QueryClient } from '@tanstack/react-query';
import { EVENT_STREAM_URL } from '@/lib/api/route-url';
import { LIVE } from './api';

const CHANNEL = 'nodedeck-changes';
const REOPEN_MS = 5_000;
const REST_MS = 20;

function holdStream(onSignal: () => void, stopped: AbortSignal): Promise<void> {
  return new Promise((release) => {
    let source: EventSource;
    const open = (): void => {
      if (stopped.aborted) return;
      source = new EventSource(EVENT_STREAM_URL);
      source.onmessage = onSignal;
      source.onerror = () => {
        // Asking again shows the trouble on the page. A browser reconnects by itself, except after an HTTP error.
        onSignal();
        if (source.readyState === EventSource.CLOSED) setTimeout(open, REOPEN_MS);
      };
    };
    open();
    stopped.addEventListener('abort', () => {
      source.close();
      release();
    });
  });
}

/**
 * Each query has one request out at a time, and one more if a signal came meanwhile, so the last change is never
 * missed and a slow answer holds up no other.
 */
function refresher(client: QueryClient): () => void {
  const running = new Set<Query>();
  const behind = new Set<Query>();
  function refresh(query: Query): void {
    if (running.has(query) || query.state.fetchStatus === 'fetching') behind.add(query);
    if (running.has(query)) return;
    running.add(query);
    const filter = { queryKey: query.queryKey, refetchType: document.hidden ? 'none' : 'active' } as const;
    void client.invalidateQueries(filter, { cancelRefetch: false }).finally(() => {
      running.delete(query);
      if (behind.delete(query) && !document.hidden) setTimeout(() => refresh(query), REST_MS);
    });
  }
  return () =>
    client
      .getQueryCache()
      .findAll({ queryKey: [LIVE] })
      .forEach(refresh);
}

/** Keeps live queries current until the returned function is called. */
export function followChanges(client: QueryClient): () => void {
  const stop = new AbortController();
  const refresh = refresher(client);
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = refresh;
  const lead = (): Promise<void> =>
    holdStream(() => {
      refresh();
      channel.postMessage(null);
    }, stop.signal);
  // Locks exist only on HTTPS and loopback. Elsewhere each tab keeps a stream of its own.
  void (
    window.isSecureContext ? navigator.locks.request(CHANNEL, { signal: stop.signal }, lead) : lead()
  ).catch(() => undefined);
  return () => {
    stop.abort();
    channel.close();
  };
}
