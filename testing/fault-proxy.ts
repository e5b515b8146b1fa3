import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { loadContext } from '@/server/kube/kubeconfig';
import { buildEndpoint, createAgent } from '@/server/kube/endpoint';
import { describeRequest, FaultRules, fits } from '@/testing/fault-rules';
import type { Fault, Injected, Match, SeenRequest } from '@/testing/fault-rules';

export type { Fault, Injected, Match, SeenRequest };

interface FaultProxy {
  /** A kubeconfig file that leads through the proxy. Its context has the name and namespace of the original. */
  kubeconfig: string;
  url: string;
  requests: SeenRequest[];
  once(match: Match, fault: Fault): Injected;
  always(match: Match, fault: Fault): Injected;
  openWatches(match?: Match): SeenRequest[];
  /** Ends open watches as an API server does, with an ERROR event of code 410. Returns how many. */
  expireWatches(match?: Match): number;
  /** Keeps connections open and accepts new ones, but passes nothing on. */
  silence(): void;
  /** Cuts every connection and refuses new ones. */
  down(): Promise<void>;
  /** Ends `silence` or `down`. Watches that were silenced stay so, like connections that a firewall forgot. */
  up(): Promise<void>;
  /** Clears all faults and the record of requests, and comes up. */
  reset(): Promise<void>;
  close(): Promise<void>;
}

interface OpenWatch {
  request: SeenRequest;
  response: ServerResponse;
  muted: boolean;
}

const REASONS: Record<number, string> = {
  403: 'Forbidden',
  404: 'NotFound',
  409: 'Conflict',
  410: 'Expired',
  429: 'TooManyRequests',
  500: 'InternalError',
};

/** A loopback proxy that signs in to the API server of a kubeconfig file, and misbehaves on demand. */
export async function startFaultProxy(kubeconfigFile: string, contextName?: string): Promise<FaultProxy> {
  const context = loadContext([kubeconfigFile], contextName);
  const endpoint = buildEndpoint(context.target);
  const agent = await createAgent(endpoint);
  const requests: SeenRequest[] = [];
  const rules = new FaultRules();
  const watches = new Set<OpenWatch>();
  let silent = false;

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const payload = await buffer(incoming);
    const request = describeRequest(incoming, payload);
    requests.push(request);
    if (silent) return;
    const rule = rules.meet(request);
    const fault = rule?.fault;
    if (fault?.type === 'drop-request') return void response.destroy();
    if (fault?.type === 'status') return refuse(response, fault);
    if (fault?.type === 'hold') await rule?.released;
    if (fault?.type === 'before') await fault.run(request, incoming.headers);

    const { host, connection, ...headers } = incoming.headers;
    const options = { method: request.method, headers: { ...headers, ...endpoint.headers }, agent };
    const outgoing = https.request(context.target.server + incoming.url, options).end(payload);
    outgoing.on('error', () => response.destroy());
    const [reply] = (await once(outgoing, 'response')) as [IncomingMessage];
    if (fault?.type === 'drop-reply' || response.destroyed) {
      reply.destroy();
      return void response.destroy();
    }
    response.on('close', () => reply.destroy());
    response.writeHead(reply.statusCode ?? 502, reply.rawHeaders).flushHeaders();
    if (request.watch && reply.statusCode === 200)
      return relayWatch(reply, { request, response, muted: silent });
    reply.on('error', () => response.destroy()).pipe(response);
  }

  /** Passes on whole lines only, so that an injected event never lands inside a real one. */
  async function relayWatch(reply: IncomingMessage, watch: OpenWatch): Promise<void> {
    watches.add(watch);
    watch.response.on('close', () => watches.delete(watch));
    let pending = '';
    for await (const chunk of reply.setEncoding('utf8')) {
      pending += chunk;
      const end = pending.lastIndexOf('\n') + 1;
      if (!watch.muted) watch.response.write(pending.slice(0, end));
      pending = pending.slice(end);
    }
    if (!watch.muted) watch.response.end();
  }

  const server = http.createServer({ keepAliveTimeout: 90_000 }, (incoming, response) => {
    handle(incoming, response).catch(() => response.writableEnded || response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;
  const directory = mkdtempSync(path.join(tmpdir(), 'nodedeck-fault-proxy-'));
  const kubeconfig = path.join(directory, 'kubeconfig');
  const { name, namespace } = context;
  const clusters = [{ name, cluster: { server: url } }];
  const contexts = [{ name, context: { cluster: name, namespace } }];
  writeFileSync(
    kubeconfig,
    JSON.stringify({ apiVersion: 'v1', kind: 'Config', 'current-context': name, clusters, contexts }),
  );

  const matching = (match: Match): OpenWatch[] => [...watches].filter(({ request }) => fits(match, request));
  const proxy: FaultProxy = {
    kubeconfig,
    url,
    requests,
    once: (match, fault) => rules.add(match, fault, { once: true }),
    always: (match, fault) => rules.add(match, fault, { once: false }),
    openWatches: (match = {}) => matching(match).map(({ request }) => request),
    expireWatches(match = {}) {
      const expired = matching(match);
      for (const watch of expired) {
        watch.muted = true;
        watches.delete(watch);
        watch.response.end(`${JSON.stringify({ type: 'ERROR', object: status(410) })}\n`);
      }
      return expired.length;
    },
    silence() {
      silent = true;
      for (const watch of watches) watch.muted = true;
    },
    async down() {
      if (!server.listening) return;
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
    async up() {
      silent = false;
      if (!server.listening) await once(server.listen(port, '127.0.0.1'), 'listening');
    },
    async reset() {
      rules.clear();
      requests.length = 0;
      await proxy.up();
    },
    async close() {
      await proxy.down();
      agent.destroy();
      rmSync(directory, { recursive: true, force: true });
    },
  };
  return proxy;
}

function status(code: number): object {
  const message = `The fault proxy answered ${code}.`;
  return { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason: REASONS[code], message };
}

function refuse(response: ServerResponse, { code, retryAfterSeconds }: Fault & { type: 'status' }): void {
  if (retryAfterSeconds !== undefined) response.setHeader('retry-after', retryAfterSeconds);
  response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(status(code)));
}
