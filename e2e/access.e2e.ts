import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from '@playwright/test';
import { sharedSandbox } from '@/testing/sandbox';
import { startConsole, type RunningConsole } from './support/console';

const PAGE = '/clusters/fleet/production/groups';
const API = `/api${PAGE}`;

let nodedeck: RunningConsole;
let bearer: Record<string, string>;

test.beforeAll(async () => {
  nodedeck = await startConsole({
    kubeconfig: (await sharedSandbox()).kubeconfigs.management,
    flags: ['--public-url', 'https://deck.example', '--allowed-host', 'other.example'],
    env: { NODEDECK_TOKEN: 'needs+escaping&in=a#link' },
  });
  bearer = { authorization: `Bearer ${nodedeck.token}` };
});

test.afterAll(() => nodedeck?.stop());

/** Unlike fetch, this may set Host and follows no redirect. It always goes to the console on loopback. */
async function send(path: string, headers: Record<string, string> = {}, body?: string) {
  const sent = request(nodedeck.url, { path, headers, method: body ? 'POST' : 'GET', agent: false }).end(
    body,
  );
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const withToken = (path: string) => `${path}${new URL(nodedeck.link).search}`;

async function signIn(host = new URL(nodedeck.url).host) {
  const { headers } = await send(withToken('/'), { host });
  return { host, cookie: headers['set-cookie']?.[0]?.split(';')[0] ?? '' };
}

test('the link trades the token for a cookie, on any page, and keeps the rest of the address', async ({
  page,
}) => {
  await page.goto(`${nodedeck.url}${withToken(PAGE)}&note=a%26b`);

  await expect(page).toHaveURL(`${nodedeck.url}${PAGE}?note=a%26b`);
  await expect(page.getByRole('region', { name: 'default', exact: true })).toBeVisible();
  expect(await page.context().cookies()).toMatchObject([
    { name: `nodedeck_${new URL(nodedeck.url).port}`, httpOnly: true, sameSite: 'Lax', secure: false },
  ]);
});

test('behind a TLS proxy the redirect is relative and the cookie is Secure', async () => {
  const { headers } = await send(withToken(PAGE), { host: 'deck.example', 'x-forwarded-proto': 'https' });
  expect(headers.location).toBe(PAGE);
  expect(headers['set-cookie']?.[0]).toContain('; Secure');
});

test('without the token only probes and static files answer', async () => {
  const script = /src="(\/_next\/static\/[^"]+)"/.exec((await send(PAGE, bearer)).body)?.[1] ?? 'no script';
  for (const path of ['/healthz', '/readyz', script]) expect((await send(path)).status, path).toBe(200);

  const closed = ['/', '/?token=wrong', '/?token=', PAGE, API, withToken(API), '/api/events', '/nowhere'];
  for (const path of [...closed, '/clusters/fleet/production/nodes/a.png', '/healthz/more']) {
    const { status, headers, body } = await send(path);
    expect([status, headers['set-cookie']], path).toEqual([401, undefined]);
    expect(JSON.parse(body)).toEqual({ error: expect.stringContaining('Authorization: Bearer') });
  }
  expect((await send(API, { authorization: 'Bearer wrong' })).status).toBe(401);
  expect((await send(API, bearer)).status).toBe(200);
});

test('an address that was answered before passes the same checks', async () => {
  const path = `${API}?limit=7`;
  const [first, again] = [await send(path, bearer), await send(path, bearer)];
  expect(JSON.parse(again.body).items).toHaveLength(JSON.parse(first.body).items.length);
  expect(again.headers).toMatchObject({
    'cache-control': 'no-store',
    'content-security-policy': expect.stringContaining("default-src 'none'"),
    'x-content-type-options': 'nosniff',
  });
  const zipped = await fetch(nodedeck.url + path, { headers: bearer });
  expect(zipped.headers.get('content-encoding')).toBe('gzip');
  expect(await zipped.json()).toMatchObject({ state: 'live' });

  expect((await send(path)).status).toBe(401);
  expect((await send(path, { ...bearer, host: 'evil.example' })).status).toBe(403);
  const guesser = { 'x-forwarded-for': '192.0.2.7' };
  // Twice the limit, because the minute may turn on the way.
  for (let guess = 0, status = 0; guess <= 120 && status !== 429; guess++)
    status = (await send(path, { ...guesser, authorization: `Bearer ${guess}` })).status ?? 0;
  expect((await send(path, { ...guesser, ...bearer })).status).toBe(429);
});

test('a browser without the token is told where to find it', async ({ page }) => {
  expect((await page.goto(`${nodedeck.url}${PAGE}`))?.status()).toBe(401);
  await expect(page.getByRole('main')).toContainText('Open the link that Nodedeck printed');
});

test('only known host names are answered, even with the token', async () => {
  for (const host of ['localhost:8080', 'deck.example', 'other.example']) {
    expect((await send(API, { ...bearer, host })).status, host).toBe(200);
  }
  for (const path of [API, PAGE, withToken('/'), '/healthz']) {
    const { status, body } = await send(path, { ...bearer, host: 'foreign.example' });
    expect([status, body], path).toEqual([403, expect.stringContaining('--allowed-host')]);
  }
});

test('a server action by cookie needs the Origin of the console, which may be that of a proxy', async () => {
  // Next looks an action up only after its own check of the Origin, so this status means that both checks passed.
  const UNKNOWN_ACTION = 409;
  const act = async (headers: Record<string, string>) =>
    (await send(PAGE, { ...headers, 'next-action': '0'.repeat(42), 'content-type': 'text/plain' }, '[]'))
      .status;
  const local = await signIn();

  expect(await act({ ...local, origin: nodedeck.url })).toBe(UNKNOWN_ACTION);
  expect(await act({ ...local, origin: 'https://deck.example' })).toBe(UNKNOWN_ACTION);
  expect(await act({ ...(await signIn('other.example')), origin: 'https://other.example' })).toBe(
    UNKNOWN_ACTION,
  );

  expect(await act(local)).toBe(403);
  expect(await act({ ...local, origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(
    await act({ ...local, origin: 'https://foreign.example', 'x-forwarded-host': 'foreign.example' }),
  ).toBe(403);
  expect(await act({ host: local.host, origin: nodedeck.url })).toBe(401);
});

test('each response has a new nonce, and forbids framing and sniffing', async () => {
  const responses = [await send(PAGE, bearer), await send(PAGE, bearer), await send(PAGE)];
  for (const { headers } of responses) {
    expect(headers).toMatchObject({
      'content-security-policy': expect.stringMatching(
        /script-src 'nonce-\S+' 'strict-dynamic';.*frame-ancestors 'none'/,
      ),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'same-origin',
    });
  }
  expect(new Set(responses.map(({ headers }) => headers['content-security-policy'])).size).toBe(3);
});

test('the pages keep to the policy, which stops markup that they did not bring', async ({ page }) => {
  const violations: string[] = [];
  await page.exposeFunction('reportViolation', (directive: string) => violations.push(directive));
  await page.addInitScript(
    "addEventListener('securitypolicyviolation', (event) => reportViolation(event.effectiveDirective))",
  );
  await page.goto(`${nodedeck.url}${withToken(PAGE)}`);
  await page
    .getByRole('region', { name: 'default', exact: true })
    .getByRole('button', { name: 'Group Configuration' })
    .click();
  await expect(page.getByRole('dialog')).toBeVisible();

  await page.evaluate(() =>
    document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="document.title = 1">'),
  );

  await expect.poll(() => violations).toEqual(['script-src-attr']);
});
