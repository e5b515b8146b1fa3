import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { kubeconfigOf, scratchFolder } from '@/testing/connection';
import { checkKubeconfig, loadContext } from './kubeconfig';

const server = 'https://127.0.0.1:6443';
const token = 'top-secret';
const CLEAN = kubeconfigOf({ server }, { token });

afterEach(() => vi.unstubAllEnvs());

function complaint(content: string, settings = {}) {
  const file = scratchFolder()('config', content);
  try {
    checkKubeconfig({ kubeconfigFiles: [file], workloadContexts: {}, ...settings });
    return 'none';
  } catch (error) {
    return (error as Error).message;
  }
}

test('merges files as kubectl does: missing and empty ones are skipped, and the first of a name wins', () => {
  const write = scratchFolder();
  const files = [
    `${write('empty', '')}-missing`,
    write('empty', ''),
    write('one', kubeconfigOf({ server }, { token }, 'one')),
    write('two', kubeconfigOf({ server: `${server}/two/` }, {}, 'two')),
    write('twin', kubeconfigOf({ server: `${server}/twin` }, { token: 'other' }, 'one')),
    write(
      'mix',
      'users: null\ncontexts: [{ name: mix, context: { cluster: two, user: one, namespace: n } }]',
    ),
  ];
  expect(loadContext(files)).toMatchObject({ name: 'one', target: { server, user: { token } } });
  expect(loadContext(files, 'mix')).toMatchObject({
    namespace: 'n',
    target: { server: `${server}/two`, user: { token } },
  });
});

test('resolves paths against the file that names them, and leaves a bare command to PATH', () => {
  const write = scratchFolder();
  const tokenFile = write('a/token', token);
  const user = (command: string) => {
    const file = write('a/config', kubeconfigOf({ server }, { tokenFile: 'token', exec: { command } }));
    return loadContext([write('first', ''), file]).target.user;
  };
  expect(user('./login')).toMatchObject({ tokenFile, exec: { command: path.join(tokenFile, '../login') } });
  expect(user('aws').exec?.command).toBe('aws');
});

test.each([
  ['a BOM and CRLF', Buffer.from(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`)],
  ['CR', Buffer.from(CLEAN.replaceAll('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['document markers', Buffer.from(`---\n${CLEAN}---\n`)],
  ['a line break after the token', Buffer.from(kubeconfigOf({ server }, { token: `${token}\n` }))],
])('reads a file with %s like a clean one', (_, bytes) => {
  const write = scratchFolder();
  expect(loadContext([write('odd', bytes)])).toEqual(loadContext([write('clean', CLEAN)]));
});

test('keeps credentials out of the address, and off plain HTTP', () => {
  const file = scratchFolder()('config', kubeconfigOf({ server: 'http://me:pw@127.0.0.1:8001' }, { token }));
  const { target } = loadContext([file]);
  expect([target.server, target.user]).toEqual(['http://127.0.0.1:8001', {}]);
});

test.each([
  [`users:\n- user:\n    token: "${token}\n`, /is not valid YAML at line \d/],
  [`token: *${token}`, /is not valid YAML/],
  [token, /is not a kubeconfig/],
  ['', /has no contexts/],
  [`users: ${token}`, /is broken at users\. .*expected array/],
  ['users: [{ name: a }, { name: a }]', /two users named "a"/],
  [CLEAN.replace('current-context: test', ''), /no current-context, so --context is needed.*: test\.$/],
  [CLEAN.replace('cluster: test', 'cluster: gone'), /cluster "gone" is not defined/],
  [CLEAN.replace('user: test', 'user: gone'), /user "gone" is not defined/],
  [kubeconfigOf({}, {}), /has no server/],
  [kubeconfigOf({ server: 'ftp://127.0.0.1' }, {}), /server is not an https/],
  [kubeconfigOf({ server, 'proxy-url': `me:${token}@127.0.0.1` }, {}), /proxy-url is not/],
  [kubeconfigOf({ server, 'certificate-authority': 'ca.crt' }, {}), /authority \S+ca\.crt does not exist/],
  [kubeconfigOf({ server }, { 'client-key-data': token }), /client-key-data is not PEM/],
  [kubeconfigOf({ server }, { tokenFile: '.' }), /tokenFile \S+ is a directory/],
  [kubeconfigOf({ server }, { 'auth-provider': { name: 'gcp' } }), /Use its exec plugin/],
])('names the fault in one line without credentials: %#', (content, expected) => {
  const message = complaint(content);
  expect(message).toMatch(expected);
  expect(message).not.toMatch(new RegExp(`${token}|\n`));
});

test('names an unknown context and the known ones', () => {
  expect(complaint(CLEAN)).toBe('none');
  const unknown = 'The kubeconfig has no context "prod". Choose one of: test.';
  expect(complaint(CLEAN, { context: 'prod' })).toBe(unknown);
  expect(complaint(CLEAN, { workloadContexts: { 'a/b': 'prod' } })).toBe(
    `--workload-context a/b: ${unknown}`,
  );
});

test('says so when there is no file and no pod', () => {
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '');
  expect(complaint('', { kubeconfigFiles: [] })).toMatch(/Pass --kubeconfig/);
  expect(complaint('', { kubeconfigFiles: [`${scratchFolder()('a', '')}b`] })).toMatch(/ab does not exist/);
});
