/** The "changed" signal as an event stream. It carries no names: browsers answer it by asking again. */
import { authenticate } from '@/server/auth/authenticate';

const COALESCE_MS = 200;
const HEARTBEAT_MS = 10_000;

export function eventStream(request: Request): Response {
  const authentication = authenticate(request.headers, { write: false });
  if (!authentication.ok) return Response.json({ error: authentication.message }, authentication);

  const encoder = new TextEncoder();
  let stop = (): void => undefined;
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      let pending: NodeJS.Timeout | undefined;
      // A reader that lags has a signal queued already, so nothing piles up behind it.
      const send = (text: string): void => {
        if ((controller.desiredSize ?? 0) >= 0) controller.enqueue(encoder.encode(text));
      };
      const signal = (): void => {
        pending ??= setTimeout(() => {
          pending = undefined;
          send('data: changed\n\n');
        }, COALESCE_MS);
      };
      const unsubscribe = authentication.session.fleet.subscribe(signal);
      const heartbeat = setInterval(() => send(': alive\n\n'), HEARTBEAT_MS);
      stop = () => {
        unsubscribe();
        clearInterval(heartbeat);
        clearTimeout(pending);
      };
      request.signal.addEventListener('abort', stop);
      // Also flushes the headers, and covers whatever changed while the browser was not connected.
      send('retry: 2000\ndata: changed\n\n');
    },
    cancel: () => stop(),
  });
  return new Response(stream, {
    headers: {
      'Content-Type': 'text/event-stream',
      'Cache-Control': 'no-store, no-transform',
      'X-Accel-Buffering': 'no',
    },
  });
}
