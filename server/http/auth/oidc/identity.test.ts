import { expect, test } from 'vitest';
import { userFrom } from './identity';
import { seal, unseal } from './sealed';

const MAPPING = {
  usernameClaim: 'sub',
  usernamePrefix: 'oidc:',
  groupsClaim: 'groups',
  groupsPrefix: 'oidc:',
};
const BARE = { usernamePrefix: '-', groupsPrefix: '-' };

test('names get their prefixes, and one group may come as text', () => {
  expect(userFrom({ sub: 'system:admin', groups: 'system:masters' }, MAPPING)).toMatchObject({
    username: 'oidc:system:admin',
    groups: ['oidc:system:masters'],
  });
  expect(userFrom({ sub: 'ops', groups: ['a', '', 'a'] }, { ...MAPPING, ...BARE })).toMatchObject({
    username: 'ops',
    groups: ['a'],
  });
});

test.each([true, undefined])('an e-mail address is a name when email_verified is %s', (email_verified) => {
  const claims = { email: 'ops@example.com', email_verified };
  expect(userFrom(claims, { ...MAPPING, usernameClaim: 'email' }).username).toBe('oidc:ops@example.com');
});

test.each([
  [{}, {}, /no "sub"/],
  [{ sub: ' ' }, {}, /no "sub"/],
  [{ email: 'ops@example.com', email_verified: false }, { usernameClaim: 'email' }, /not verified/],
  [{ email: 'ops@example.com', email_verified: 'false' }, { usernameClaim: 'email' }, /not verified/],
  [{ sub: 'system:kube-scheduler' }, BARE, /"system:"/],
  [{ sub: 'ops', groups: ['system:masters'] }, BARE, /"system:"/],
  [{ sub: 'ops', groups: [' system:masters'] }, BARE, /space at one end/],
  [{ sub: 'ops\r\nImpersonate-Group: a' }, {}, /control character/],
  [{ sub: 'ops', groups: [{ name: 'a' }] }, {}, /not a list of names/],
])('%j is refused', (claims, mapping, message) => {
  expect(() => userFrom(claims, { ...MAPPING, ...mapping })).toThrow(message);
});

test('a sealed value opens only with its secret, for its purpose, before its end', async () => {
  const value = { endsAt: Date.now() + 60_000, name: 'ops' };
  const sealed = await seal(value, 'secret', 'session');
  expect(await unseal(sealed, 'secret', 'session')).toEqual(value);
  expect(await unseal(sealed, 'another', 'session')).toBeUndefined();
  expect(await unseal(sealed, 'secret', 'sign-in')).toBeUndefined();
  expect(
    await unseal(await seal({ endsAt: Date.now() - 1 }, 'secret', 'session'), 'secret', 'session'),
  ).toBeUndefined();
});
