import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openConsole } from '@/testing/console';
import { sharedSandbox } from '@/testing/sandbox';
import { createActions } from './actions';
import { EventStreams } from './events';
import { createRouter } from './router';

const BEARER = { authorization: 'Bearer test' };
const CLUSTER = '/api/clusters/fleet/production';

/** Stands where Next.js would, and tells what it was handed. */
const pages: RequestListener = ({ url, headers }, response) =>
  void setImmediate(() => response.end(JSON.stringify({ url, headers })));

async function startRouter(basePath: string) {
  const { session } = openConsole(await sharedSandbox());
  const server = createServer(
    createRouter({ runtime: session, streams: new EventStreams(), pages, basePath }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;

  async function open(path: string, headers: Record<string, string> = BEARER, method = 'GET') {
    const sent = request({ host: '127.0.0.1', port, path, headers, method, agent: false }).end();
    return ((await once(sent, 'response')) as [IncomingMessage])[0];
  }
  async function send(path: string, headers?: Record<string, string>, method?: string) {
    const response = await open(basePath + path, headers, method);
    const body = await buffer(response);
    return {
      status: response.statusCode,
      headers: response.headers,
      body,
      json: () => JSON.parse(`${body}`),
    };
  }
  return { open, send };
}

describe.each(['', '/ops/deck'])('with the base path "%s"', (basePath) => {
  test('a failure is JSON with its status and the security headers, each time', async () => {
    const { send } = await startRouter(basePath);
    expect((await send(`${CLUSTER}/groups`)).status).toBe(200);
    const cases: [string, number, string, Record<string, string>?, string?][] = [
      [`${CLUSTER}/groups`, 401, 'Authorization: Bearer', {}],
      [`${CLUSTER}/groups`, 401, 'Authorization: Bearer', { authorization: 'Bearer wrong' }],
      [`${CLUSTER}/groups?token=test`, 401, 'Authorization: Bearer', { accept: 'text/html' }],
      [`${CLUSTER}/groups`, 403, '--allowed-host', { ...BEARER, host: 'foreign.example' }],
      [`${CLUSTER}/groups`, 400, 'Host header', { ...BEARER, host: 'not a name' }],
      [`${CLUSTER}/groups`, 405, 'reads only', BEARER, 'POST'],
      [`${CLUSTER}/groups?limit=many`, 400, 'limit: Give a whole number.'],
      [`${CLUSTER}/groups?sort=colour`, 400, 'sort: "colour" is unknown.'],
      [`${CLUSTER}/groups/nothing`, 404, 'nothing'],
      [`${CLUSTER}/nodes/%E0%A4%A`, 400, 'malformed escape'],
      ['/api/%zz', 400, 'malformed escape'],
      [`${CLUSTER}/nowhere`, 404, `There is no route ${CLUSTER}/nowhere.`],
      [`${CLUSTER}-nope/placement`, 404, 'There is no Cluster'],
      [`${CLUSTER}-nope/freeze`, 404, 'There is no Cluster'],
      ['/api', 404, 'There is no route /api.'],
      ['/api/nowhere', 401, 'Authorization: Bearer', {}],
      ['/_next/static/../../api/clusters', 401, 'Authorization: Bearer', {}],
      ['/_next/static/%2e%2e/%2e%2e/api/clusters', 400, 'malformed', {}],
    ];
    for (const [path, status, message, headers, method] of [...cases, ...cases]) {
      const response = await send(path, headers, method);
      expect([response.status, response.json()], path).toEqual([
        status,
        { error: expect.stringContaining(message) },
      ]);
      expect(response.headers, path).toMatchObject({
        'content-type': 'application/json',
        'cache-control': 'no-store',
        'content-security-policy': expect.stringContaining("default-src 'none'"),
        'x-content-type-options': 'nosniff',
      });
    }
  });

  test('the path wins over the query, an empty parameter is absent, and escapes are read once', async () => {
    const { send } = await startRouter(basePath);
    expect((await send(`${CLUSTER}/groups/d%65fault?group=infra`)).json()).toMatchObject({ name: 'default' });
    expect((await send(`${CLUSTER}/groups/a%2Fb%2541`)).json().error).toContain('a/b%41');
    expect((await send('/api/clusters/?limit=')).json().items).not.toEqual([]);
  });

  test('a long answer is compressed for a client that accepts it', async () => {
    const { send } = await startRouter(basePath);
    const groups = (encoding: string) =>
      send(`${CLUSTER}/groups`, { ...BEARER, 'accept-encoding': encoding });
    const zipped = await groups('br, gzip;q=0.5');
    expect(zipped.headers['content-encoding']).toBe('gzip');
    expect(JSON.parse(`${gunzipSync(zipped.body)}`)).toHaveProperty('items');
    for (const encoding of ['br', 'gzip;q=0'])
      expect((await groups(encoding)).json()).toHaveProperty('items');
  });

  test('the link gives a cookie for the base path, which opens the API', async () => {
    const { send } = await startRouter(basePath);
    const { status, headers } = await send('/clusters?token=test&q=a', {});
    expect([status, headers.location]).toEqual([303, `${basePath}/clusters?q=a`]);
    const [cookie, ...attributes] = headers['set-cookie']?.[0].split('; ') ?? [];
    expect(attributes).toEqual([`Path=${basePath || '/'}`, 'HttpOnly', 'SameSite=Lax']);
    expect((await send('/api/console', { cookie: `theme=100%; ${cookie}` })).status).toBe(200);
    expect((await send('//other.example?token=test', {})).headers.location).not.toMatch(/^\/\//);
  });

  test('only the probes are open, and Next.js gets the nonce of the response', async () => {
    const { send } = await startRouter(basePath);
    for (const path of ['/healthz', '/readyz']) expect(`${(await send(path, {})).body}`).toBe('ok\n');
    expect((await send('/clusters', {})).status).toBe(401);

    const page = await send('/a/../clusters?q=a', {
      ...BEARER,
      'x-nonce': 'chosen',
      'x-forwarded-proto': 'https',
    });
    const { url, headers } = page.json();
    expect(url).toBe(`${basePath}/clusters?q=a`);
    expect(page.headers['content-security-policy']).toContain(`'nonce-${headers['x-nonce']}'`);
    expect(headers['x-nonce']).not.toBe('chosen');
    expect(headers).not.toHaveProperty('x-forwarded-proto');
  });

  test('the event stream starts with a signal, and is not compressed', async () => {
    const { open, send } = await startRouter(basePath);
    const stream = await open(`${basePath}/api/events`, { ...BEARER, 'accept-encoding': 'gzip' });
    expect(stream.headers).toMatchObject({ 'content-type': 'text/event-stream', 'x-frame-options': 'DENY' });
    expect(`${await once(stream, 'data')}`).toContain('data: changed\n\n');
    stream.destroy();
    expect((await send('/api/events', BEARER, 'HEAD')).status).toBe(200);
  });
});

test('the API does not answer outside the base path', async () => {
  const { open } = await startRouter('/ops/deck');
  for (const path of ['/api/clusters', '/ops/deckapi/clusters'])
    expect(JSON.parse(`${await buffer(await open(path))}`)).toMatchObject({ url: path });
});

test('after 60 different wrong tokens an address is refused even the right one', async () => {
  const { send } = await startRouter('');
  const status = async (token: string, headers = {}) =>
    (await send('/api/console', { authorization: `Bearer ${token}`, ...headers })).status;
  for (let repeat = 0; repeat < 70; repeat++) expect(await status('0')).toBe(401);
  for (let guess = 1; guess < 60; guess++) expect(await status(`${guess}`)).toBe(401);
  expect(await status('test')).toBe(429);
  expect(await status('test', { 'x-forwarded-for': '127.0.0.1, 192.0.2.7' })).toBe(200);
});

test('an action authenticates for itself', async () => {
  const { preview, apply } = createActions(openConsole(await sharedSandbox()).session);
  for (const action of [preview, apply])
    expect(await action(new Headers({ host: 'localhost' }), {} as never)).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('Authorization: Bearer'),
    });
});
