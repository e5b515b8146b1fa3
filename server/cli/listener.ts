import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const WRITE_GRACE_MS = 10_000;

export interface Listener {
  port: number;
  /** Until this is called, requests wait. */
  answerWith(handler: RequestListener): void;
  /** Takes no more connections, and lets writes finish. Reads are not awaited: an event stream never ends. */
  close(): Promise<void>;
}

function explain({ code, message }: NodeJS.ErrnoException, host: string, port: number): string {
  switch (code) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop what listens there, or choose another with --port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    default:
      return `Cannot listen on ${host}:${port} (${message}). Check --host.`;
  }
}

/** Takes the port at once, so that a taken one is known before the slow steps and none is lost during them. */
export async function listen(host: string, port: number): Promise<Listener> {
  let answerWith: Listener['answerWith'] = () => undefined;
  const handler = new Promise<RequestListener>((resolve) => (answerWith = resolve));
  const writes = new Set<Promise<void>>();

  const server = createServer((request, response) => {
    if (request.method !== 'GET') {
      const write = new Promise<void>((resolve) => response.once('close', resolve));
      writes.add(write);
      void write.then(() => writes.delete(write));
    }
    void handler.then((handle) => handle(request, response));
  });
  try {
    await once(server.listen(port, host.replace(/^\[|\]$/g, '')), 'listening');
  } catch (error) {
    throw new Error(explain(error as NodeJS.ErrnoException, host, port), { cause: error });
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
