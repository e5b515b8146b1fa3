import { randomBytes } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { parse, serialize, type SerializeOptions } from 'cookie';
import type { HonoRequest } from 'hono';

type CookieOptions = Pick<SerializeOptions, 'path' | 'secure' | 'maxAge'>;

/** A request as the gate sees it. */
export interface GateRequest {
  method: string;
  url: URL;
  basePath: string;
  /** As the router matches it, and without the base path. */
  path: string;
  headers: Headers;
  /** Of the client. */
  address: string;
  /** For a page's scripts. An answer of the API has none. */
  nonce: string;
  isWrite: boolean;
  isApi: boolean;
  /** A browser asks for something to show. */
  isPage: boolean;
  /** Holds for whatever response follows, also one from Next.js. */
  setCookie(name: string, value: string, options: CookieOptions): void;
}

export function cookiesOf(headers: Headers): Record<string, string | undefined> {
  return parse(headers.get('cookie') ?? '');
}

/** A path outside the base path stays as it is. */
export function pathBelow(basePath: string, path: string): string {
  return `${path}/`.startsWith(`${basePath}/`) ? path.slice(basePath.length) || '/' : path;
}

export function toGateRequest(
  { raw: { method, url, headers }, path: fullPath }: HonoRequest,
  { incoming, outgoing }: HttpBindings,
  basePath: string,
): GateRequest {
  const path = pathBelow(basePath, fullPath);
  const isApi = `${path}/`.startsWith('/api/');
  return {
    method,
    url: new URL(url),
    basePath,
    path,
    headers,
    // The last entry is the one that the nearest proxy added.
    address: headers.get('x-forwarded-for')?.split(',').at(-1)?.trim() ?? incoming.socket.remoteAddress ?? '',
    nonce: isApi ? '' : randomBytes(16).toString('base64'),
    isWrite: !['GET', 'HEAD'].includes(method),
    isApi,
    isPage: !isApi && !!headers.get('accept')?.includes('text/html'),
    setCookie: (name, value, options) =>
      outgoing.appendHeader(
        'set-cookie',
        serialize(name, value, { httpOnly: true, sameSite: 'lax', ...options }),
      ),
  };
}

export function redirect(location: string): Response {
  return new Response(null, { status: 303, headers: { location, 'cache-control': 'no-store' } });
}
