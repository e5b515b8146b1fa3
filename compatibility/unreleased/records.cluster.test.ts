import { expect, onTestFinished, test } from 'vitest';
import { restoreObjects } from '@/compatibility/records';
import { ChangeLock, LOCK_NAME } from '@/server/changes/lock';
import { SignOuts } from '@/server/http/auth/oidc/sign-outs';
import { openConsole } from '@/testing/console';
import { sharedSandbox } from '@/testing/sandbox';

test('a lock that a killed process left long ago is taken at once, and is free afterwards', async () => {
  const sandbox = await sharedSandbox();
  onTestFinished(await restoreObjects(sandbox.management, 'unreleased', 'lock'));
  const { session } = openConsole(sandbox);
  const lock = new ChangeLock({ session, cluster: { namespace: 'lock', name: 'shop' }, changeId: '' });
  await lock.look();
  expect(await lock.hold()).toBe(true);
  await lock.release();
  const { metadata } = await sandbox.management.get('v1', 'ConfigMap', LOCK_NAME, 'lock');
  expect(metadata.annotations).toBeUndefined();
});

test('a stored sign-out still holds after another is added, which drops those that have ended', async () => {
  const sandbox = await sharedSandbox();
  onTestFinished(await restoreObjects(sandbox.management, 'unreleased', 'sign-outs'));
  const replica = () =>
    new SignOuts({ ...openConsole(sandbox).session.fleet, contextNamespace: 'sign-outs' });
  const session = (endsAt) => ({ user: { username: 'oidc:operator@example.com' }, endsAt });
  const [stored, ended, later] = [Date.parse('2100-01-01T00:00:00Z'), 1, Date.now() + 600_000].map(session);
  expect(await replica().has(later, true)).toBe(false);
  for (const each of [ended, later]) await replica().add(each);
  for (const each of [stored, later]) expect(await replica().has(each, true)).toBe(true);
  const { data } = await sandbox.management.get('v1', 'ConfigMap', 'nodedeck-sign-outs', 'sign-outs');
  expect(Object.keys(data)).toHaveLength(2);
});
