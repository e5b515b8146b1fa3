/**
 * Next.js takes some milliseconds to route a request, and after a signal every open browser asks the same questions
 * again. So a route leaves a shortcut for each address that it has answered, and the listener takes it next time.
 */
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { oncePer } from '@/lib/collections';
import { BASE_PATH } from '@/lib/urls';
import { attempts } from '@/server/auth/attempts';
import { securityHeaders } from '@/server/auth/security-headers';

export interface Reply {
  status: number;
  json: string;
}

/** It authenticates for itself, and resolves to nothing for a request that the gate should see. */
export type Shortcut = (headers: Headers) => Promise<Reply | undefined>;

export const JSON_HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };

const MOST_SHORTCUTS = 1_000;
const WORTH_COMPRESSING = 1_024;

// The routes and the listener are in different bundles.
const shared = globalThis as { nodedeckShortcuts?: Map<string, Shortcut> };
const shortcuts = (shared.nodedeckShortcuts ??= new Map<string, Shortcut>());

/** `address` is a path without the base path, and its query. */
export function leaveShortcut(address: string, shortcut: Shortcut): void {
  if (shortcuts.size >= MOST_SHORTCUTS) shortcuts.clear();
  shortcuts.set(BASE_PATH + address, shortcut);
}

const compressed = oncePer(({ json }: Reply) => promisify(gzip)(json));

function headersOf({ headers, socket }: IncomingMessage): Headers {
  const given = { 'x-forwarded-for': socket.remoteAddress, ...headers };
  return new Headers(Object.entries(given).map(([name, value]): [string, string] => [name, String(value)]));
}

async function take(
  shortcut: Shortcut,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  const headers = headersOf(request);
  // Otherwise someone who may not try another token would still learn which is right.
  const reply = attempts.isExhausted(headers) ? undefined : await shortcut(headers);
  if (!reply) return false;
  const zipped =
    reply.json.length > WORTH_COMPRESSING && /\bgzip(,|$)/.test(headers.get('accept-encoding') ?? '');
  const body = zipped ? await compressed(reply) : reply.json;
  response.writeHead(reply.status, {
    ...securityHeaders(),
    ...JSON_HEADERS,
    ...(zipped && { 'content-encoding': 'gzip' }),
    'content-length': Buffer.byteLength(body),
  });
  response.end(body);
  return true;
}

export function withShortcuts(handle: RequestListener): RequestListener {
  return async (request, response) => {
    const shortcut = request.method === 'GET' && shortcuts.get(request.url ?? '');
    const taken = shortcut && (await take(shortcut, request, response).catch(() => false));
    if (!taken) handle(request, response);
  };
}
