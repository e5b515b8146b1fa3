import { once } from 'node:events';
import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { connect, type TLSSocket } from 'node:tls';
import { stringAt } from '@/lib/base/path';
import { bareHost } from '@/server/kube/proxy-env';
import { CatalogError, UnauthorizedError } from './catalog';

/** How a server proves who it is. With none of these, by the system's certificate authorities. */
export interface Trust {
  ca?: string;
  /** SHA-1 or SHA-256 of the server's certificate. */
  thumbprint?: string;
  insecure?: boolean;
}

export interface Call {
  url: string;
  trust?: Trust;
  signal: AbortSignal;
  method?: 'POST' | 'DELETE';
  headers?: Record<string, string>;
  body?: string;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

const MAX_REPLY_BYTES = 32 * 1024 * 1024;

function hasThumbprint(socket: TLSSocket, thumbprint: string): boolean {
  const digits = (text: string): string => text.replace(/[:\s]/g, '').toUpperCase();
  const { fingerprint, fingerprint256 } = socket.getPeerCertificate();
  return [fingerprint, fingerprint256].map(digits).includes(digits(thumbprint));
}

async function readBody(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new CatalogError("The platform's reply is too large.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function describeFailure(error: unknown, host: string, signal: AbortSignal): CatalogError {
  if (error instanceof CatalogError) return error;
  if (signal.aborted) return new CatalogError(`${host} did not answer in time.`);
  const code = stringAt(error, ['code']) ?? 'unknown error';
  if (!/CERT|SIGNATURE|ISSUER/.test(code)) return new CatalogError(`${host} could not be reached (${code}).`);
  return new CatalogError(
    `The certificate of ${host} is not trusted (${code}). Give its CA to the provider, or to Nodedeck in NODE_EXTRA_CA_CERTS.`,
  );
}

/** One request. Nothing is sent before the server has proved itself, and no redirect is followed. */
export async function send({ url, trust = {}, signal, method, headers, body }: Call): Promise<Reply> {
  const target = URL.parse(url);
  if (target?.protocol !== 'https:')
    throw new CatalogError("The platform's address is not an https:// URL, so no credentials were sent.");
  const host = bareHost(target);
  const socket = connect({
    host,
    port: Number(target.port || 443),
    servername: isIP(host) ? undefined : host,
    ca: trust.ca,
    rejectUnauthorized: !trust.insecure && !trust.thumbprint,
  });
  try {
    await once(socket, 'secureConnect', { signal });
    if (trust.thumbprint && !hasThumbprint(socket, trust.thumbprint)) {
      throw new CatalogError(`The certificate of ${target.host} does not have the cluster's thumbprint.`);
    }
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        method,
        path: target.pathname + target.search,
        headers: { host: target.host, ...headers },
        signal,
      };
      request({ ...options, createConnection: () => socket }, resolve)
        .on('error', reject)
        .end(body);
    });
    return { status: response.statusCode ?? 0, headers: response.headers, text: await readBody(response) };
  } catch (error) {
    throw describeFailure(error, target.host, signal);
  } finally {
    socket.destroy();
  }
}

export function requireSuccess(reply: Reply): Reply {
  const { status } = reply;
  if (status < 300) return reply;
  if (status === 401) throw new UnauthorizedError();
  if (status === 403) throw new CatalogError("The cluster's credentials may not list images.");
  throw new CatalogError(
    status < 400
      ? 'The platform answered with a redirect, which is not followed with credentials.'
      : `The platform answered with HTTP ${status}.`,
  );
}

export function jsonOf(reply: Reply): unknown {
  const { text } = requireSuccess(reply);
  try {
    return JSON.parse(text) as unknown;
  } catch {
    throw new CatalogError("The platform's reply is not JSON. Check its address.");
  }
}

export function requireToken(token: unknown): string {
  if (typeof token !== 'string' || !token) throw new UnauthorizedError();
  return token;
}

/** The access token for an OAuth 2 grant. A refused grant is a 400 there, not a 401. */
export async function requestAccessToken(call: Call, grant: Record<string, string>): Promise<string> {
  const reply = await postForm(call, grant);
  return requireToken(reply.status !== 400 && stringAt(jsonOf(reply), ['access_token']));
}

export function postForm(call: Call, form: Record<string, string>): ReturnType<typeof send> {
  const headers = { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' };
  return send({ ...call, method: 'POST', headers, body: new URLSearchParams(form).toString() });
}
