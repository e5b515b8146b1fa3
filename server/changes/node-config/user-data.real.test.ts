// Cluster API's bootstrap controller renders what we store, and cloud-init reads the result.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { bootstrapFaults } from '@/lib/capi/bootstrap/check';
import { waitFor } from '@/sandbox/wait';
import { PUBLIC_KEY } from '@/testing/bootstrap';
import { readWithCloudInit } from '@/testing/cloud-init';
import { openConsole } from '@/testing/console';
import { DEVELOPMENT_TEMPLATE, startDevelopmentCluster } from '@/testing/development-cluster';
import { createGroup, machinesOf, patchGroup } from '@/testing/groups';
import { nodeConfigEdit } from '@/testing/node-config';

let sandbox;
beforeAll(async () => void (sandbox = await startDevelopmentCluster()));
afterAll(() => sandbox?.stop());

const groupWith = (bootstrap, replicas) =>
  createGroup(sandbox, { template: DEVELOPMENT_TEMPLATE, bootstrap, replicas });

/** Of the group's first machine. */
async function userDataOf(group) {
  const name = await waitFor(
    `the user data of ${group.name}`,
    async () => (await machinesOf(sandbox, group))[0].spec.bootstrap.dataSecretName,
    500,
  );
  return Buffer.from((await sandbox.management.get('v1', 'Secret', name)).data.value, 'base64').toString();
}

async function throughTheForm(bootstrap, edits) {
  const group = await groupWith(bootstrap, 0);
  const deck = openConsole(sandbox);
  await deck.save(await nodeConfigEdit(deck, [group.name], () => edits));
  await patchGroup(sandbox, group, { spec: { replicas: 1 } });
  return userDataOf(group);
}

const file = (content, owner = '') => ({ content, owner, permissions: '' });
const CONTENTS = [
  'plain\n',
  '   Welcome\nto prod\n',
  '  a\n  b\n',
  '\ta\n',
  '\x1b[31mprod\x1b[0m\n',
  'a\n\n\n',
  'no line end',
  'a\r\nb\r\n',
  '{{ .Name }} {% if {# x\n',
  'key: value # not a comment\n---\n- "quoted"\n',
  'a\n  indented later\n\ttab \n',
  'Café ☕ \u2028\x85\n',
];

test('every file, script and key that the form stores reaches the machine byte for byte', async () => {
  const files = Object.fromEntries(CONTENTS.map((content, index) => [`/etc/app/${index}.conf`, content]));
  const keys = ['ops: laptop', '{{ ops }}', 'a #b', `it's "mine" \\`].map(
    (comment) => `${PUBLIC_KEY} ${comment}`,
  );
  const startupScript = '#!/bin/bash\necho "${#ARGS[@]} {{ x }}"\n';
  const read = readWithCloudInit(
    await throughTheForm(
      {},
      {
        files: {
          ...Object.fromEntries(Object.entries(files).map(([path, content]) => [path, file(content)])),
          '/etc/app/owned': file('x\n', 'ops:ops'),
        },
        sshKeys: { ops: keys, constructor: [PUBLIC_KEY] },
        startupScript,
        ntpServers: ['time.example.com'],
        kubeletFlags: { 'node-labels': 'a=b,c=d' },
      },
    ),
  );
  expect(read).toMatchObject({
    files: {
      ...files,
      '/etc/nodedeck/startup.sh': startupScript,
      '/run/kubeadm/kubeadm-join-config.yaml': expect.stringContaining('a=b,c=d'),
    },
    // The image's own user stays, and a file gets its owner only once that user exists.
    keys: { ubuntu: [], ops: keys, constructor: [PUBLIC_KEY] },
    owners: { '/etc/app/owned': null },
    commands: expect.arrayContaining(['chown -- ops:ops /etc/app/owned', '/etc/nodedeck/startup.sh']),
    ntp: { enabled: true, servers: ['time.example.com'] },
  });
});

const weRefuse = (config) =>
  bootstrapFaults(config, ['joinConfiguration'], { os: 'Linux' }).some(({ fatal }) => fatal);
const withKey = (comment) => ({ users: [{ name: 'ops', sshAuthorizedKeys: [`${PUBLIC_KEY} ${comment}`] }] });

test.each([
  ['an indented first line', { files: [{ path: '/etc/motd', content: '   Welcome\nto prod\n' }] }],
  ['a colour escape', { files: [{ path: '/etc/motd', content: '\x1b[31mprod\n' }] }],
  ['a Go template in a file', { files: [{ path: '/etc/motd', content: '{{ .Name }}\n' }] }],
  ['a block that is not closed in a path', { files: [{ path: '/etc/a{%b', content: 'a\n' }] }],
  ["a colon in a key's comment", withKey('ops: laptop')],
  ["braces in a key's comment", withKey('{{')],
  ["a line break in a key's comment", withKey('a\nb')],
  ['the length of an array in a command', { preKubeadmCommands: ['echo ${#ARGS[@]}'] }],
])('cloud-init refuses %s, as we do', async (_, config) => {
  expect(weRefuse(config)).toBe(true);
  expect(readWithCloudInit(await userDataOf(await groupWith(config, 1)))).toHaveProperty('refusal');
});

test("a list of users without default removes the image's login", async () => {
  const { keys } = readWithCloudInit(await userDataOf(await groupWith(withKey('ops'), 1)));
  expect(Object.keys(keys)).toEqual(['ops']);
});

test('Ignition needs a mode for each file, and the form gives one', async () => {
  const config = { format: 'ignition', files: [{ path: '/etc/motd', content: 'Hi\n' }] };
  expect(weRefuse(config)).toBe(true);
  await groupWith(config, 1);
  await expect.poll(() => sandbox.logOf('bootstrap')).toContain('mode unspecified for file');

  const files = Object.fromEntries(
    CONTENTS.map((content, index) => [`/etc/app/${index}.conf`, file(content)]),
  );
  const { storage } = JSON.parse(await throughTheForm({ format: 'ignition' }, { files }));
  const written = storage.files.filter(({ path }) => path in files);
  expect(written.map(({ mode }) => mode)).toEqual(CONTENTS.map(() => 0o644));
  expect(
    await Promise.all(written.map(async ({ contents }) => (await fetch(contents.source)).text())),
  ).toEqual(CONTENTS);
});
