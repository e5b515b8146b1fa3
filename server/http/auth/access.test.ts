import { describe, expect, test } from 'vitest';
import { identify } from './access';
import { sessionCookie } from './launch-token';

const settings = {
  token: 'secret',
  port: 3000,
  publicUrl: 'https://deck.example',
  allowedHosts: ['other.example'],
};
const bearer = { authorization: 'Bearer secret' };

function cookieFor(token: string) {
  const { name, value } = sessionCookie(new Headers(), { ...settings, token });
  return `${name}=${value}`;
}

async function statusOf(headers: Record<string, string>, write = false) {
  const caller = await identify(new Headers({ host: '127.0.0.1:3000', ...headers }), settings, { write });
  return 'status' in caller ? caller.status : 200;
}

describe('Host', () => {
  test.each([
    'localhost',
    'LOCALHOST:8080',
    '127.0.0.2:3000',
    '[::1]:3000',
    'deck.example',
    'other.example:8443',
  ])('may be %s', (host) => expect(statusOf({ ...bearer, host })).resolves.toBe(200));

  test.each([
    '',
    'foreign.example',
    'localhost.foreign.example',
    '127.0.0.1.foreign.example',
    'a.deck.example',
    'foreign.example@localhost',
    'localhost/a',
  ])('may not be "%s", whatever a forwarded header says', (host) =>
    expect(statusOf({ ...bearer, host, 'x-forwarded-host': 'localhost' })).resolves.toBe(403),
  );
});

describe('the token', () => {
  test('comes as a Bearer header or as the cookie, among others', async () => {
    await expect(statusOf({ authorization: 'bearer  secret' })).resolves.toBe(200);
    await expect(
      statusOf({ cookie: `theme=dark; ${cookieFor('earlier')}; ${cookieFor('secret')}; a=b` }),
    ).resolves.toBe(200);
  });

  test.each<Record<string, string>>([
    {},
    { authorization: 'Bearer' },
    { authorization: 'Bearer secre' },
    { authorization: 'Bearer secrets' },
    { authorization: 'Basic secret' },
    { cookie: 'nodedeck_3000=' },
    { cookie: 'nodedeck_3000=secret' },
    { cookie: cookieFor('earlier') },
  ])('is not in %j', (headers) => expect(statusOf(headers)).resolves.toBe(401));

  test('has a cookie for each port that the browser sees', () => {
    expect(sessionCookie(new Headers({ host: 'localhost:3001' }), settings).name).toBe('nodedeck_3001');
  });
});

describe('a write', () => {
  const cookie = cookieFor('secret');

  test.each([
    ['127.0.0.1:3000', 'http://127.0.0.1:3000', 200],
    ['127.0.0.1:3000', 'https://deck.example', 200],
    ['other.example:443', 'https://other.example', 200],
    ['127.0.0.1:3000', 'http://127.0.0.1:3001', 403],
    ['127.0.0.1:3000', 'https://deck.example:8443', 403],
    ['deck.example', 'http://deck.example', 403],
    ['127.0.0.1:3000', 'https://foreign.example', 403],
    ['127.0.0.1:3000', 'null', 403],
  ])('by cookie to %s from %s gets %i', async (host, origin, status) => {
    await expect(statusOf({ cookie, host, origin }, true)).resolves.toBe(status);
  });

  test('without an Origin needs the Bearer header', async () => {
    await expect(statusOf({ cookie }, true)).resolves.toBe(403);
    await expect(statusOf(bearer, true)).resolves.toBe(200);
  });
});
