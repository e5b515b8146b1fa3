import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toBase64 } from '@/lib/base/base64';
import { PUBLIC_KEY, submitForm, withFlags } from '@/testing/bootstrap';
import { nodeConfigTexts } from './form';
import { SEEDED } from '@/testing/properties';

const file = (fields) => ({
  files: [{ path: '/etc/motd', content: 'Hi\n', permissions: '', owner: '', ...fields }],
});
const flag = (key, value = '') => ({ kubeletFlags: [{ key, value }] });
const keys = (user, comment = 'ops') => ({ sshKeys: [{ user, keys: `${PUBLIC_KEY} ${comment}` }] });

/** The form takes it without a word, and shows it again as it was typed. */
function stored(typed, config?, traits?) {
  const { problems, findings, values, reopened, ...result } = submitForm(typed, config, traits);
  expect([problems, findings, reopened]).toEqual([[], [], values]);
  return result.stored;
}

describe('the form stores safely', () => {
  test.each([
    '   Welcome\nto prod\n',
    '  a\n  b\n',
    '\ta\n',
    '\x1b[31mprod\x1b[0m\n',
    'a\n\n\n',
    '{{ .Name }}\n',
  ])('the content %j', (content) =>
    expect(stored(file({ content })).files).toEqual([
      { path: '/etc/motd', encoding: 'base64', content: toBase64(content) },
    ]),
  );

  test('a file of a user that the same dialog creates', () => {
    expect(
      stored(
        { ...file({ path: "/etc/it's", owner: 'ops:ops' }), ...keys('ops') },
        { preKubeadmCommands: ['true'] },
      ),
    ).toEqual({
      files: [{ path: "/etc/it's", content: 'Hi\n' }],
      preKubeadmCommands: ["chown -- ops:ops '/etc/it'\\''s'", 'true'],
      users: [{ name: 'default' }, { name: 'ops', sshAuthorizedKeys: [`${PUBLIC_KEY} ops`] }],
    });
  });

  test('a new user that an earlier file already names', () => {
    expect(stored(keys('ops'), { files: [{ path: '/a', content: 'a\n', owner: 'ops' }] })).toMatchObject({
      files: [expect.not.objectContaining({ owner: 'ops' })],
      preKubeadmCommands: ['chown -- ops /a'],
    });
  });

  test('and takes the command and the default user away with their reason', () => {
    const config = stored({ ...file({ owner: 'ops' }), ...keys('ops') }, { format: 'cloud-config' });
    expect(stored({ files: [], sshKeys: [] }, config)).toEqual({ format: 'cloud-config' });
  });

  test('a mode on Ignition, where the owner and the users need no help', () => {
    const { stored, findings } = submitForm(
      { ...file({ owner: 'ops' }), ...keys('ops') },
      { format: 'ignition' },
    );
    expect([stored, findings]).toMatchObject([
      { files: [{ permissions: '0644', owner: 'ops' }], users: [{ name: 'ops' }] },
      [],
    ]);
  });

  test.each([
    ['ops: laptop', `"${PUBLIC_KEY} ops: laptop"`],
    ['{{ops}}', `"${PUBLIC_KEY} \\u007b{ops}}"`],
    ['ops\nlaptop', `${PUBLIC_KEY} opslaptop`],
  ])('a key with the comment %j', (comment, key) => {
    expect(stored(keys('ops', comment), { users: [{ name: 'capv' }] }).users).toEqual([
      { name: 'capv' },
      { name: 'ops', sshAuthorizedKeys: [key] },
    ]);
  });

  test.each(['constructor', 'toString', 'no', 'default'])(
    'a user called %s, and removes it again',
    (user) => {
      const config = stored(keys(user), { format: 'cloud-config' });
      expect(stored({ sshKeys: [] }, config)).toEqual({ format: 'cloud-config' });
    },
  );

  test.each([
    [flag('--rotate-server-certificates'), { 'rotate-server-certificates': 'true' }],
    [flag('fail-swap-on', 'No'), { 'fail-swap-on': 'false' }],
    [flag('node-labels', 'a=b, c = d'), { 'node-labels': 'a=b,c=d' }],
    [flag('--node-labels="a=b,c=d"'), { 'node-labels': 'a=b,c=d' }],
    [flag('--v 2'), { v: '2' }],
    [flag('node-ip', '{{ ds.meta_data.local_ipv4 }}'), { 'node-ip': '{{ ds.meta_data.local_ipv4 }}' }],
  ])('the flag %j', (typed, flags) => expect(stored(typed)).toEqual(withFlags(flags)));

  test('kubelet settings whose quotes are missing or too many', () => {
    const rest =
      'serializeImagePulls: no\nregistryBurst: "20"\ncpuManagerPolicyOptions: { full-pcpus-only: true }';
    expect(submitForm({ kubelet: { rest } }).reopened.kubelet).toEqual({
      serializeImagePulls: false,
      registryBurst: 20,
      cpuManagerPolicyOptions: { 'full-pcpus-only': 'true' },
    });
  });

  test('a Windows path for a Windows group', () => {
    expect(stored(file({ path: 'C:\\k\\a.ps1' }), {}, { os: 'Windows' }).files).toMatchObject([
      { path: 'C:\\k\\a.ps1' },
    ]);
  });

  test('any text in a file and in the comment of a key', () => {
    const piece = fc.constantFrom(
      ' ',
      '\n',
      '\t',
      ': ',
      ' #',
      '{{',
      '{%',
      '"',
      "'",
      '\\',
      '\x1b',
      '\x85',
      'é',
      'a',
    );
    const text = fc.string({ unit: piece, minLength: 1 });
    fc.assert(
      fc.property(
        text,
        text,
        // In the form, a line break ends a key.
        (content, comment) =>
          void stored({ ...file({ content }), ...keys('ops', comment.replaceAll('\n', ' ')) }),
      ),
      { ...SEEDED, numRuns: 100 },
    );
  });
});

test.each([
  [file({ path: '/etc/{{app}}.conf' }), 'files.0.path', 'jinja-variable'],
  [file({ path: '/etc/a{%b' }), 'files.0.path', 'jinja-syntax'],
  [flag('provider-id', 'a{{b'), 'kubeletFlags.0.value', 'jinja-syntax'],
  [flag('node-labels', 'node-restriction.kubernetes.io/pool=a'), 'kubeletFlags.0.value', 'node-label'],
  [flag('node-labels', 'kubernetes.io/instance-type=m'), 'kubeletFlags.0.value', 'node-label'],
  [flag('provider-id', 'a b'), 'kubeletFlags.0.value', 'flag-space'],
  [flag('constructor', 'a'), 'kubeletFlags.0.value', 'flag-unknown'],
  [{ kubelet: { rest: 'serializeImagePulls: maybe' } }, 'kubelet.rest', 'setting-value'],
  [{ kubelet: { rest: 'cpuManagerPolicy: statik' } }, 'kubelet.rest', 'setting-value'],
  [file({}), 'files.0.path', 'linux-path', 'Windows'],
  [{ startupScript: 'echo hi' }, 'startupScript', 'linux-script', 'Windows'],
] as const)('%j is refused at %s, by the form and the server', (typed, control, cause, os = undefined) => {
  const { problems, findings } = submitForm(typed as never, {}, { os });
  expect([problems, findings]).toMatchObject([
    [{ name: control }],
    [{ severity: 'blocker', kind: `bootstrap/${cause}` }],
  ]);
});

test.each(['maxpods: 50', 'constructor: 1'])(
  'the unknown setting %j is stored with a warning, and can be removed',
  (rest) => {
    const { problems, findings, stored } = submitForm({ kubelet: { rest } }, { format: 'cloud-config' });
    expect([problems, findings]).toMatchObject([
      [],
      [{ severity: 'warning', kind: 'bootstrap/setting-unknown' }],
    ]);
    expect(submitForm({ kubelet: { rest: '' } }, stored).stored).toEqual({ format: 'cloud-config' });
  },
);

test('an old fault neither changes nor blocks another edit, and editing the file cures it', () => {
  const config = {
    files: [{ path: '/etc/motd', content: '   Welcome\nto prod\n' }],
    ...withFlags({ 'node-labels': 'a=b, c=d' }),
  };
  const texts = nodeConfigTexts(submitForm({}, config).reopened);
  const other = submitForm({ kubeletFlags: [...texts.kubeletFlags, { key: 'v', value: '2' }] }, config);
  expect(other.findings).toMatchObject([
    { severity: 'warning', kind: 'bootstrap/file-indent' },
    { severity: 'warning', kind: 'bootstrap/flag-space' },
  ]);
  expect(submitForm(file({ content: '   Welcome\nto test\n' }), config).findings).toMatchObject([
    { kind: 'bootstrap/flag-space' },
  ]);
});
