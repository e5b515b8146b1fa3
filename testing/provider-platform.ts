// A local HTTPS server that stands in for a platform's API.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createAuthority } from '@/sandbox/host/certificates';

interface PlatformRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** A `body` that is not text is sent as JSON. */
interface PlatformReply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** Ends with the test. A request for which `answer` has nothing is left waiting. */
export async function startPlatform(answer: (request: PlatformRequest) => PlatformReply | undefined) {
  const authority = await createAuthority('platform');
  const keyPair = await authority.issueServer();
  const requests: PlatformRequest[] = [];
  const server = createServer(keyPair, async (incoming, response) => {
    const { method = 'GET', headers } = incoming;
    const request = {
      method,
      headers,
      url: new URL(`https://${headers.host}${incoming.url}`),
      body: await text(incoming),
    };
    requests.push(request);
    const reply = answer(request);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    trust: { ca: authority.cert },
    certificate: new X509Certificate(keyPair.cert),
    requests,
  };
}

/** For calls that are not about time. */
export const NO_DEADLINE = new AbortController().signal;

/** An oVirt engine with one account. */
export function ovirtEngine(password: string) {
  return ({ url, headers, body }: PlatformRequest): PlatformReply => {
    const form = new URLSearchParams(body);
    if (url.pathname === '/ovirt-engine/sso/oauth/token') {
      const known = form.get('password') === password && form.get('scope') === 'ovirt-app-api';
      return known
        ? { body: { access_token: 'granted' } }
        : { status: 400, body: { error: `Cannot authenticate: ${body}` } };
    }
    if (url.pathname !== '/ovirt-engine/api/templates') return { status: 404 };
    if (headers.authorization !== 'Bearer granted') return { status: 401 };
    const versions = ['redos-10', 'redos-8', 'redos-8'].map((name, index) => ({ id: String(index), name }));
    return {
      body: { template: [{ id: '00000000-0000-0000-0000-000000000000', name: 'Blank' }, ...versions] },
    };
  };
}
