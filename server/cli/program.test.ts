import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { variableOf } from './flag';
import { CONNECTION_FLAGS, FLAGS, type Flags } from './flags';
import { createProgram } from './program';

async function parse(args: string[], env: Record<string, string> = {}) {
  let parsed: Flags | undefined;
  await createProgram(env, async (flags) => void (parsed = flags)).parseAsync(args, { from: 'user' });
  return parsed;
}

const DEFAULTS = {
  port: 3000,
  host: '127.0.0.1',
  sandbox: false,
  noOpen: false,
  readOnly: false,
  providerCatalogs: false,
  allowedHosts: [],
  workloadContexts: {},
  timeline: false,
  gitRepositories: [],
  gitTokens: [],
  oidcScopes: [],
  oidcUsernameClaim: 'sub',
  oidcUsernamePrefix: 'oidc:',
  oidcGroupsClaim: 'groups',
  oidcGroupsPrefix: 'oidc:',
};

describe.each([
  ['--kubeconfig', 'NODEDECK_KUBECONFIG', 'my config', { kubeconfig: 'my config' }],
  ['--context', 'NODEDECK_CONTEXT', 'Admin@prod', { context: 'Admin@prod' }],
  ['--namespace', 'NODEDECK_NAMESPACE', ' Fleet\r\n', { namespace: 'fleet' }],
  ['--scenario', 'NODEDECK_SCENARIO', 'V1beta1', { scenario: 'v1beta1' }],
  ['--port', 'NODEDECK_PORT', ' 8080 ', { port: 8080 }],
  ['--host', 'NODEDECK_HOST', '::1', { host: '[::1]' }],
  ['--token', 'NODEDECK_TOKEN', 'a,b&c\n', { token: 'a,b&c' }],
  ['--public-url', 'NODEDECK_PUBLIC_URL', 'HTTPS://Deck.example:443/', { publicUrl: 'https://deck.example' }],
  [
    '--allowed-host',
    'NODEDECK_ALLOWED_HOST',
    'A.example, b.example:8443',
    { allowedHosts: ['a.example', 'b.example'] },
  ],
  [
    '--workload-context',
    'NODEDECK_WORKLOAD_CONTEXT',
    'fleet/a=arn:aws:eks:cluster/a, fleet/b = b=2',
    { workloadContexts: { 'fleet/a': 'arn:aws:eks:cluster/a', 'fleet/b': 'b=2' } },
  ],
])('%s', (flag, variable, value, expected) => {
  test(`and ${variable} give the same setting, and touch no other`, async () => {
    expect(await parse([flag, value])).toEqual({ ...DEFAULTS, ...expected });
    expect(await parse([], { [variable]: value })).toEqual({ ...DEFAULTS, ...expected });
  });
});

test.each([
  ['--sandbox', 'NODEDECK_SANDBOX', 'sandbox'],
  ['--no-open', 'NODEDECK_NO_OPEN', 'noOpen'],
  ['--read-only', 'NODEDECK_READ_ONLY', 'readOnly'],
])('%s is also %s', async (flag, variable, name) => {
  expect(await parse([flag], { [variable]: 'false' })).toEqual({ ...DEFAULTS, [name]: true });
  for (const yes of ['true', '1', 'TRUE '])
    expect(await parse([], { [variable]: yes })).toEqual({ ...DEFAULTS, [name]: true });
  for (const no of ['false', '0']) expect(await parse([], { [variable]: no })).toEqual(DEFAULTS);
});

test('an empty variable is unset', async () => {
  const env = Object.fromEntries(Object.values(FLAGS).map((flag) => [variableOf(flag), '']));
  expect(await parse([], env)).toEqual(DEFAULTS);
});

test('a flag replaces its variable, and a list grows when its flag is repeated', async () => {
  const env = { NODEDECK_PORT: 'unread', NODEDECK_ALLOWED_HOST: 'c.example' };
  const args = ['--port=1', '--port=2', '--allowed-host=a.example', '--allowed-host=b.example'];
  expect(await parse(args, env)).toMatchObject({ port: 2, allowedHosts: ['a.example', 'b.example'] });
});

test.each([
  [['--port', '70000'], {}, '--port must be a number from 0 to 65535, not "70000".'],
  [[], { NODEDECK_PORT: '80a' }, 'NODEDECK_PORT must be a number'],
  [[], { NODEDECK_READ_ONLY: 'ture' }, 'NODEDECK_READ_ONLY must be true, false, 1 or 0.'],
  [['--namespace', 'a/b'], {}, '--namespace must be the name of a namespace'],
  [['--workload-context', 'production=admin'], {}, 'must be NAMESPACE/NAME=CONTEXT'],
  [['--scenario', 'v2'], {}, /--scenario must be one of .*v1beta1/],
  [['--allowed-host', '*.example'], {}, '--allowed-host must be a host name'],
  [['--allowed-host', 'https://deck.example'], {}, '--allowed-host must be a host name'],
  [['--public-url', 'deck.example'], {}, '--public-url must be an address like https://'],
  [['--public-url', 'https://deck.example/prefix'], {}, 'NODEDECK_BASE_PATH'],
  [['--token', 'two words'], {}, /^--token must be printable ASCII without spaces\.$/],
])('refuses %j %j', async (args, env, message) => {
  await expect(parse(args, env)).rejects.toThrow(message);
});

test('docs/flags.md has every flag', () => {
  const page = readFileSync(new URL('../../docs/flags.md', import.meta.url), 'utf8');
  for (const { option } of Object.values({ ...FLAGS, ...CONNECTION_FLAGS }))
    expect(page).toContain(`\`${option.long}`);
});
