import { expect, test } from 'vitest';
import { proxyFromEnvironment } from './proxy-env';

const PROXY = 'http://proxy.test:3128';

test.each([
  ['https://api.corp.test', '', true],
  ['https://api.corp.test', '*', false],
  ['https://api.corp.test', 'other.test , CORP.test', false],
  ['https://corp.test', 'corp.test', false],
  ['https://corp.test', '.corp.test', true],
  ['https://api.corp.test', '*.corp.test', false],
  ['https://notcorp.test', 'corp.test', true],
  ['https://api.corp.test:6443', 'corp.test:6443', false],
  ['https://api.corp.test', 'corp.test:6443', true],
  ['https://192.0.2.7:6443', '192.0.2.0/24', false],
  ['https://192.0.2.7:6443', '192.0.2.7:6443', false],
  ['https://192.0.2.7:6443', '192.0.2.128/25,192.0.2.0/99,192.0.2.0/x,,2001:db8::/32', true],
  ['https://[2001:db8::1]', '2001:db8::/32', false],
  ['https://[2001:db8::1]', '[2001:db8::1]:443', false],
  ['https://localhost:6443', '', false],
  ['https://127.0.0.1:6443', '', false],
  ['https://[::1]:6443', '', false],
])('%s with NO_PROXY "%s" is proxied: %s', (server, NO_PROXY, proxied) => {
  const chosen = proxyFromEnvironment(new URL(server), { HTTPS_PROXY: PROXY, NO_PROXY });
  expect(chosen).toBe(proxied ? PROXY : undefined);
});

test('takes lower-case names and an address without a scheme, but not HTTP_PROXY for https', () => {
  const server = new URL('https://api.corp.test');
  expect(proxyFromEnvironment(server, { https_proxy: 'proxy.test:3128' })).toBe(PROXY);
  expect(proxyFromEnvironment(server, { HTTP_PROXY: PROXY })).toBeUndefined();
});
