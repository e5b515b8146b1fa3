// What a pipeline relies on: the fields of `preview --json`, the exit codes, and a subcommand's variables.
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { nodedeck } from '@/testing/command-line';
import { createEnvironment } from '@/testing/placement';
import { is, manifestOf, termsOf } from '@/testing/placement-rules';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { corrected } from './corrections';
import { brokenFields, typesAt, valuesAt } from './fields';
import { addPreviewedGroup } from './preview-cluster';
import { releasedSurface, RELEASES } from './releases';

let sandbox: TestSandbox;
beforeAll(async () => {
  sandbox = await sharedSandbox();
  return addPreviewedGroup(sandbox);
});

const run = (args: string[], stdin: string, env = {}) =>
  nodedeck(args, {
    stdin,
    env: {
      NODEDECK_KUBECONFIG: sandbox.kubeconfigs.management,
      NODEDECK_CLUSTER: 'fleet/production',
      ...env,
    },
  });

describe.each(RELEASES)('preview as of %s', (release) => {
  const cases = releasedSurface(release, 'preview').map((each) => corrected(release, each));

  test.each(cases)('$title', async ({ flags, manifests, exitCode, values, entries, fields }) => {
    const stdin = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manifests }, undefined, 2);
    const { code, stdout, stderr } = await run(['preview', '-f', '-', '--json', ...flags], stdin);
    expect({ code, stderr }).toEqual({ code: exitCode, stderr: '' });

    const report = JSON.parse(stdout);
    expect(brokenFields(report, fields)).toEqual([]);
    expect(report).toMatchObject(values);
    for (const [list, released] of Object.entries(entries))
      expect(valuesAt(report, `${list}[]`), list).toEqual(
        expect.arrayContaining(released.map((entry) => expect.objectContaining(entry))),
      );

    expect((await run(['preview', '--file', '-', ...flags], stdin)).code).toBe(exitCode);
    const env = { NODEDECK_FILE: '-', NODEDECK_JSON: '1' };
    expect(JSON.parse((await run(['preview', ...flags], stdin, env)).stdout)).toMatchObject(values);
  });
});

test('preview lists what it did not check as sentences', async () => {
  const [, { manifests }] = releasedSurface('09455a8', 'preview');
  const withoutSize = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manifests }, (key, value) =>
    ['numCPUs', 'memoryMiB'].includes(key) ? undefined : value,
  );
  const { stdout } = await run(['preview', '-f', '-', '--json'], withoutSize);
  expect(typesAt(JSON.parse(stdout), 'foresight.unchecked[]')).toEqual(['string']);
});

test.each([
  ['preview of text that is no YAML', ['preview', '-f', '-', '--json'], {}],
  ['preview without a file', ['preview'], {}],
  ['preview with an unknown flag', ['preview', '--unknown'], {}],
  ['preview while a variable asks for the sandbox', ['preview', '-f', '-'], { NODEDECK_SANDBOX: '1' }],
  ['placement render of text that is no YAML', ['placement', 'render'], {}],
  ['placement set of text that is no YAML', ['placement', 'set', 'shop', '-f', '-'], {}],
])('%s prints one line of error, and exits 1', async (_, args, env) => {
  expect(await run(args, 'a: [', env)).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^.+\n$/),
  });
});

const requiring = (key: string, value: string) =>
  JSON.stringify({
    scheduling: { nodeAffinity: { required: [{ labelSelector: { matchLabels: { [key]: value } } }] } },
  });

async function addNamespace() {
  const environment = await createEnvironment(sandbox.workload.kubeconfig);
  onTestFinished(environment.remove);
  await environment.addIdle('web');
  return environment;
}

// No node has the label `tier`, which is a warning.
test.each([
  { label: 'kubernetes.io/os', flags: [], code: 0, writes: true },
  { label: 'kubernetes.io/os', flags: ['--dry-run'], code: 0, writes: false },
  { label: 'kubernetes.io/os', env: { NODEDECK_DRY_RUN: 'true' }, code: 0, writes: false },
  { label: 'kubernetes.io/os', flags: ['--read-only'], code: 1, writes: false },
  { label: 'kubernetes.io/os', env: { NODEDECK_READ_ONLY: 'true' }, code: 1, writes: false },
  { label: 'tier', flags: [], code: 1, writes: false },
  { label: 'tier', flags: ['--dry-run'], code: 0, writes: false },
  { label: 'tier', flags: ['-y'], code: 0, writes: true },
  { label: 'tier', flags: ['--yes'], code: 0, writes: true },
  { label: 'tier', env: { NODEDECK_YES: 'true' }, code: 0, writes: true },
])('placement set: %j', async ({ label, flags = [], env, code, writes }) => {
  const { namespace, get } = await addNamespace();
  const args = ['placement', 'set', `${namespace}/deployment/web`, '-f', '-', ...flags];
  expect(await run(args, requiring(label, 'linux'), env)).toMatchObject({ code });
  expect(termsOf(await get('web'))).toEqual(writes ? [[is(label, 'linux')]] : undefined);
});

test("placement render exits 0, and prints the manifest with its namespace's terms", async () => {
  const { namespace } = await addNamespace();
  await run(['placement', 'set', namespace, '-f', '-', '--yes'], requiring('tier', 'shop'));
  const manifest = JSON.stringify(manifestOf('Deployment', 'web'));
  const { code, stdout } = await run(['placement', 'render', `--namespace=${namespace}`], manifest);
  expect({ code, terms: termsOf(parse(stdout)) }).toEqual({ code: 0, terms: [[is('tier', 'shop')]] });
});
