import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const WRITE_GRACE_MS = 10_000;
/** A YAML edit sends two texts of up to 3 MB. next.config.js has the same limit, for a body of unknown length. */
const MAX_BODY_BYTES = 8 * 2 ** 20;
/** The session of someone in hundreds of groups takes several cookies. */
const MAX_HEADER_BYTES = 64 * 2 ** 10;
/** Longer than a load balancer's usual 60 s, or it would send requests into connections that are being closed. */
const KEEP_ALIVE_MS = 125_000;

export interface Listener {
  port: number;
  /** Until this is called, requests wait. */
  answerWith(handler: RequestListener): void;
  /** Takes no more connections, and lets writes finish. Reads are not awaited: an event stream never ends. */
  close(): Promise<void>;
}

function explain({ code, message }: NodeJS.ErrnoException, host: string, port: number, flag: string): string {
  switch (code) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop what listens there, or choose another with ${flag}.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with ${flag}.`;
    default:
      return `Cannot listen on ${host}:${port} (${message}). Check --host.`;
  }
}

/** Takes the port at once, so that a taken one is known before the slow steps and none is lost during them. */
export async function listen(host: string, port: number, flag = '--port'): Promise<Listener> {
  let answerWith: Listener['answerWith'] = () => undefined;
  const handler = new Promise<RequestListener>((resolve) => (answerWith = resolve));
  const writes = new Set<Promise<void>>();

  const server = createServer(
    { maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => {
      if (Number(request.headers['content-length']) > MAX_BODY_BYTES) {
        response.writeHead(413, { 'content-type': 'application/json', connection: 'close' });
        return void response.end(JSON.stringify({ error: 'A request may have 8 MB at most.' }));
      }
      if (request.method !== 'GET') {
        const write = new Promise<void>((resolve) => response.once('close', resolve));
        writes.add(write);
        void write.then(() => writes.delete(write));
      }
      void handler.then((handle) => handle(request, response));
    },
  );
  try {
    await once(server.listen(port, host.replace(/^\[|\]$/g, '')), 'listening');
  } catch (error) {
    throw new Error(explain(error as NodeJS.ErrnoException, host, port, flag), { cause: error });
  }

  return {
    port: (server.address() as AddressInfo).port,
    answerWith,
    async close() {
      server.close();
      await Promise.race([Promise.all(writes), sleep(WRITE_GRACE_MS, undefined, { ref: false })]);
    },
  };
}
