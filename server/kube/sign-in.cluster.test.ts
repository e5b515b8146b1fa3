import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { base64 } from '@/sandbox/kube/kubeconfig';
import { kubeconfigOf, openFleet, scratchFolder, whoAmI } from '@/testing/connection';
import type { Identity } from '@/testing/identities';
import { sharedSandbox } from '@/testing/sandbox';

let robot: Identity;
let person: Identity;
let cluster: object;

beforeAll(async () => {
  const sandbox = await sharedSandbox();
  const rules = [{ apiGroups: ['', 'authentication.k8s.io'], resources: ['*'], verbs: ['impersonate'] }];
  robot = await sandbox.createIdentity({ rules });
  person = await sandbox.createIdentity({ kind: 'User' });
  cluster = { server: robot.server, 'certificate-authority-data': base64(robot.ca) };
});

afterEach(() => vi.unstubAllEnvs());

const connect = (user: object, write = scratchFolder(), tuning = {}) =>
  openFleet(write('config', kubeconfigOf(cluster, user)), tuning).management;

test('signs in with a token, a client certificate or an id-token', async () => {
  expect((await whoAmI(openFleet(robot.kubeconfig).management)).username).toBe(robot.username);
  expect((await whoAmI(openFleet(person.kubeconfig).management)).username).toBe(person.username);
  const provider = { name: 'oidc', config: { 'id-token': robot.token } };
  expect((await whoAmI(connect({ 'auth-provider': provider }))).username).toBe(robot.username);
});

test('reads certificates from files beside the kubeconfig, as Windows saves them', async () => {
  const write = scratchFolder();
  for (const part of ['ca', 'cert', 'key'] as const) {
    write(`pki/${part}`, `\uFEFF${person[part]?.replaceAll('\n', '\r\n')}`);
  }
  const config = kubeconfigOf(
    { server: person.server, 'certificate-authority': 'pki/ca' },
    { 'client-certificate': 'pki/cert', 'client-key': 'pki/key' },
  );
  expect((await whoAmI(openFleet(write('config', config)).management)).username).toBe(person.username);
});

test('says that a token was refused without quoting it, and takes the next one from its file', async () => {
  const write = scratchFolder();
  write('token', 'expired-secret');
  const connection = connect({ tokenFile: 'token' }, write);
  await expect(whoAmI(connection)).rejects.toMatchObject({
    message: `${robot.server} did not accept the credentials. They may have expired: check that kubectl still works.`,
    details: { code: 401 },
  });
  write('token', `${robot.token}\r\n`);
  expect((await whoAmI(connection)).username).toBe(robot.username);
});

test('follows a rewritten kubeconfig, but stays with its context', async () => {
  const write = scratchFolder();
  const first = write('first', '');
  const file = write('config', kubeconfigOf(cluster, { token: 'expired' }));
  const { management } = openFleet(file, { kubeconfigFiles: [first, file] });
  await expect(whoAmI(management)).rejects.toThrow('did not accept');
  write('first', readFileSync(person.kubeconfig));
  write('config', kubeconfigOf(cluster, { token: robot.token }));
  expect((await whoAmI(management)).username).toBe(robot.username);
});

test('impersonates as the kubeconfig says', async () => {
  const impersonation = { as: 'Zoë 李', 'as-uid': '7', 'as-groups': ['a, b', 'c'] };
  const user = { token: robot.token, ...impersonation, 'as-user-extra': { 'nodedeck.test/team': ['x'] } };
  expect(await whoAmI(connect(user))).toEqual({
    username: 'Zoë 李',
    uid: '7',
    groups: ['a, b', 'c', 'system:authenticated'],
    extra: { 'nodedeck.test/team': ['x'] },
  });
});

test("uses a pod's ServiceAccount when there is no kubeconfig", async () => {
  const write = scratchFolder();
  write('ca.crt', robot.ca);
  const serviceAccountDirectory = path.dirname(write('token', robot.token ?? ''));
  vi.stubEnv('KUBERNETES_SERVICE_HOST', new URL(robot.server).hostname);
  vi.stubEnv('KUBERNETES_SERVICE_PORT', new URL(robot.server).port);
  const fleet = openFleet('', { kubeconfigFiles: [], serviceAccountDirectory });
  expect(fleet.contextName).toBe('in-cluster');
  expect((await whoAmI(fleet.management)).username).toBe(robot.username);
});

describe('an exec plugin', () => {
  /** Its nth run logs KUBERNETES_EXEC_INFO and prints the nth status. */
  function plugin(statuses: object[], fields = {}) {
    const write = scratchFolder();
    const log = write('log', '');
    for (const [index, status] of statuses.entries()) write(`log.${index + 1}`, JSON.stringify({ status }));
    write(
      'login',
      '#!/bin/sh\nprintf "%s\\n" "$KUBERNETES_EXEC_INFO" >> "$LOG"\ncat "$1.$(grep -c . "$LOG")"',
    );
    const exec = { command: './login', args: [log], env: [{ name: 'LOG', value: log }], ...fields };
    const runs = () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    return { connection: connect({ exec }, write), runs };
  }

  test('runs once for many requests, and is told about the cluster', async () => {
    const apiVersion = 'client.authentication.k8s.io/v1beta1';
    const { connection, runs } = plugin([{ token: robot.token }], { apiVersion, provideClusterInfo: true });
    await Promise.all(Array.from({ length: 5 }, () => whoAmI(connection)));
    expect((await whoAmI(connection)).username).toBe(robot.username);
    expect(runs()).toEqual([{ apiVersion, kind: 'ExecCredential', spec: { interactive: false, cluster } }]);
  });

  test('runs again after a 401 and after expiry, and may switch to a certificate', async () => {
    const { connection, runs } = plugin([
      { token: 'revoked' },
      { token: robot.token, expirationTimestamp: '2020-01-01T00:00:00Z' },
      { clientCertificateData: person.cert, clientKeyData: person.key },
    ]);
    expect((await whoAmI(connection)).username).toBe(robot.username);
    expect((await whoAmI(connection)).username).toBe(person.username);
    await whoAmI(connection);
    expect(runs()).toHaveLength(3);
  });

  test('holds up no other connection while it waits', async () => {
    const write = scratchFolder();
    const answer = `${write('a', '')}nswer`;
    const script = 'touch "$0.asked"; until [ -s "$0" ]; do sleep 0.05; done; cat "$0"';
    const waiting = whoAmI(connect({ exec: { command: 'sh', args: ['-c', script, answer] } }));
    await expect.poll(() => existsSync(`${answer}.asked`)).toBe(true);
    expect((await whoAmI(openFleet(person.kubeconfig).management)).username).toBe(person.username);
    write('answer', JSON.stringify({ status: { token: robot.token } }));
    expect((await waiting).username).toBe(robot.username);
  });

  test.each([
    [{ command: 'no-such-plugin', installHint: 'Get it\nfrom us.' }, 'is not installed. Get it from us.'],
    [{ command: 'false' }, "ended with exit code 1. Its messages are in Nodedeck's output."],
    [{ command: 'echo', args: ['secret'] }, 'printed no ExecCredential with a token or a certificate.'],
    [
      { command: 'true', interactiveMode: 'Always' },
      'demands a terminal. Set its interactiveMode to IfAvailable.',
    ],
    [{ command: 'sleep', args: [60] }, 'gave no answer in 0.1 s.', { execPluginMs: 100 }],
  ])('that fails is explained: %j', async (exec, words, tuning = {}) => {
    await expect(whoAmI(connect({ exec }, scratchFolder(), tuning))).rejects.toMatchObject({
      name: 'KubeError',
      message: `Cannot sign in: the exec plugin ${exec.command} ${words}`,
    });
  });
});
