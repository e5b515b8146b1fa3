import { expect, test } from 'vitest';
import { exposureWarning, reachableHost } from './exposure';

test.each(['127.0.0.1', '127.0.0.2', 'localhost', '[::1]'])('%s needs no token and no warning', (host) => {
  expect(exposureWarning({ host, token: undefined })).toBeUndefined();
  expect(reachableHost(host)).toBe(host);
});

test.each(['0.0.0.0', '[::]', '127.0.0.1.example'])('%s needs a token, and warns', (host) => {
  expect(() => exposureWarning({ host, token: undefined })).toThrow('needs a token of your own');
  expect(exposureWarning({ host, token: 'secret' })).toContain(`listens on ${host} over plain HTTP`);
});

test('the link to a wildcard address uses loopback', () => {
  expect(['0.0.0.0', '[::]'].map(reachableHost)).toEqual(['127.0.0.1', '[::1]']);
});
