/** The "changed" signal as an event stream. It carries no names: browsers answer it by asking again. */
import { authenticate } from '@/server/auth/authenticate';
import type { Session } from '@/server/auth/session';

const HEARTBEAT_MS = 10_000;
/** A browser needs one. The launch token may be shared by a whole room. */
const MOST_STREAMS = { user: 20, others: 200 };

const open = new Map<string, number>();

function signalStream(
  { fleet, caller }: Session,
  request: Request,
  onEnd: () => void,
): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  const ended = new AbortController();
  const end = (): void => ended.abort();
  return new ReadableStream({
    start(controller) {
      // A reader that lags has a signal queued already, so nothing piles up behind it.
      const send = (text: string): void => {
        if ((controller.desiredSize ?? 0) >= 0) controller.enqueue(encoder.encode(text));
      };
      const unsubscribe = fleet.signals.subscribe(caller, () => send('data: changed\n\n'));
      const heartbeat = setInterval(() => send(': alive\n\n'), HEARTBEAT_MS);
      ended.signal.addEventListener('abort', () => {
        unsubscribe();
        clearInterval(heartbeat);
        onEnd();
      });
      request.signal.addEventListener('abort', end);
      if (request.signal.aborted) end();
      // Also flushes the headers, and covers whatever changed while the browser was not connected.
      send('retry: 2000\ndata: changed\n\n');
    },
    cancel: end,
  });
}

export async function eventStream(request: Request): Promise<Response> {
  const authentication = await authenticate(request.headers, { write: false });
  if (!authentication.ok) return Response.json({ error: authentication.message }, authentication);
  const { caller } = authentication.session;
  const [who, most] =
    caller.kind === 'user'
      ? [`user ${caller.username}`, MOST_STREAMS.user]
      : [caller.kind, MOST_STREAMS.others];
  const countBy = (step: number): void => void open.set(who, (open.get(who) ?? 0) + step);
  if ((open.get(who) ?? 0) >= most)
    return Response.json({ error: `You have ${most} event streams open. Close one.` }, { status: 429 });
  countBy(1);
  return new Response(
    signalStream(authentication.session, request, () => countBy(-1)),
    {
      headers: {
        'Content-Type': 'text/event-stream',
        'Cache-Control': 'no-store, no-transform',
        'X-Accel-Buffering': 'no',
      },
    },
  );
}
