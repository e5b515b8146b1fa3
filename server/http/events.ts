/** The "changed" signal as an event stream. It carries no names: browsers answer it by asking again. */
import type { ServerResponse } from 'node:http';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Session } from '@/server/fleet/session';
import { errorResponse } from './json';

const HEARTBEAT_MS = 10_000;
/** A browser needs one. The launch token may be shared by a whole room. */
const MOST_STREAMS = { user: 20, others: 200 };

const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

export class EventStreams {
  private readonly owners = new Map<ServerResponse, string>();

  open({ fleet, caller }: Session, stream: ServerResponse): Response {
    const [owner, most] =
      caller.kind === 'user'
        ? [`user ${caller.username}`, MOST_STREAMS.user]
        : [caller.kind, MOST_STREAMS.others];
    if ([...this.owners.values()].filter((each) => each === owner).length >= most)
      return errorResponse({ status: 429, message: `You have ${most} event streams open. Close one.` });
    // A reader that left while the gate was at work sends no "close" any more.
    if (stream.req.method === 'HEAD' || stream.destroyed) return new Response(null, { headers: HEADERS });

    // A reader that lags has a signal queued already, so nothing piles up behind it.
    const send = (text: string): void => {
      if (!stream.writableNeedDrain) stream.write(text);
    };
    const unsubscribe = fleet.signals.subscribe(caller, () => send('data: changed\n\n'));
    const heartbeat = setInterval(() => send(': alive\n\n'), HEARTBEAT_MS);
    this.owners.set(stream, owner);
    stream.once('close', () => {
      unsubscribe();
      clearInterval(heartbeat);
      this.owners.delete(stream);
    });
    stream.writeHead(200, HEADERS);
    // Covers whatever changed while the browser was not connected.
    send('retry: 2000\ndata: changed\n\n');
    return RESPONSE_ALREADY_SENT;
  }

  /** Browsers connect again by themselves. */
  closeAll(): void {
    for (const stream of this.owners.keys()) stream.destroy();
  }
}
