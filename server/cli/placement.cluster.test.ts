import { expect, it, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { nodedeck } from '@/testing/command-line';
import { scratchFolder } from '@/testing/connection';
import { createEnvironment } from '@/testing/placement';
import { affinityOf, has, is, manifestOf, termsOf } from '@/testing/placement-rules';
import { sharedSandbox } from '@/testing/sandbox';

const linux = is('kubernetes.io/os', 'linux');
const LINUX = 'nodeSelector: kubernetes.io/os=linux';

async function openShell() {
  const sandbox = await sharedSandbox();
  const environment = await createEnvironment(sandbox.workload.kubeconfig);
  onTestFinished(environment.remove);
  const connection = ['--kubeconfig', sandbox.kubeconfigs.management, '--cluster', 'fleet/production'];
  const placement = (args: string[], stdin?: string) =>
    nodedeck(['placement', ...args, ...connection], { stdin });
  return { ...environment, placement };
}

it('set lists what would restart, applies, and wants --yes for warnings', async () => {
  const { namespace, add, get, placement, annotations } = await openShell();
  await add('Deployment', 'web');
  const file = scratchFolder()('terms.json', '{ "nodeSelector": "kubernetes.io/os=linux" }');

  expect(await placement(['set', namespace, '-f', file, '--dry-run'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Deployment web restarts'),
  });
  expect(await annotations()).toBeUndefined();
  expect(await placement(['set', namespace, '-f', file])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Restarting 1 workload.'),
  });

  const setWeb = (text: string, ...flags: string[]) =>
    placement(['set', `${namespace}/deploy/web`, '-f', '-', ...flags], text);
  expect(await setWeb('nodeSelector: a=b')).toEqual({
    code: 1,
    stdout: expect.stringContaining('No node matches a=b'),
    stderr: expect.stringContaining('--yes'),
  });
  expect((await setWeb('nodeSelector: a=b', '--yes', '--read-only')).code).toBe(1);
  expect(termsOf(await get('web'))).toEqual([[linux]]);
  expect((await setWeb('nodeSelector: a=b', '--yes')).code).toBe(0);
  expect(termsOf(await get('web'))).toEqual([[linux, is('a', 'b')]]);

  expect((await setWeb('{}')).stdout).toContain('Required terms: a=b → none');
  expect(termsOf(await get('web'))).toEqual([[linux]]);
});

it.each([
  [[], LINUX, 'no cluster-wide level'],
  [['*'], LINUX, 'no cluster-wide level'],
  [['shop/web'], LINUX, 'Give NAMESPACE or NAMESPACE/KIND/NAME'],
  [['shop/Job/web'], LINUX, '"Job" is no kind of workload'],
  [
    ['shop'],
    'scheduling:\n  nodeAffinity:\n    required:\n      - labelSelector: {}',
    'standard input:4: scheduling.nodeAffinity.required.0',
  ],
])('set refuses %j before it looks for a cluster', async (target, stdin, message) => {
  expect(await nodedeck(['placement', 'set', ...target, '-f', '-'], { stdin })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it("render's output is in sync once it is applied, and still gets its own terms back", async () => {
  const { namespace, client, get, placement } = await openShell();
  await placement(['set', namespace, '-f', '-'], LINUX);
  const own = [has('kubernetes.io/arch')];
  const chart = `# Source: web.yaml\r\n${stringify(manifestOf('Deployment', 'web', affinityOf(own), { replicas: 0 })).replaceAll('\n', '\r\n')}`;

  const { code, stdout, stderr } = await placement(['render', '-n', namespace], chart);
  expect([code, stderr, termsOf(parse(stdout))]).toEqual([0, '', [[linux, ...own]]]);
  expect(stdout).toMatch(/^# Source: web.yaml\r\n/);
  expect(await placement(['render'], chart)).toEqual({
    code: 0,
    stdout: chart,
    stderr: expect.stringContaining('--namespace'),
  });

  await client.create(parse(stdout));
  expect((await placement(['render', '-n', namespace], stdout)).stdout).toBe(stdout);
  expect((await placement(['set', namespace, '-f', '-'], LINUX)).stdout).toContain(
    'already as this change would make it',
  );
  await placement(['set', namespace, '-f', '-'], '{}');
  expect(termsOf(await get('web'))).toEqual([own]);
});

it('warns someone who has one namespace of what it could not check, and wants no --yes for that', async () => {
  const sandbox = await sharedSandbox();
  const { namespace, add, get } = await openShell();
  await add('Deployment', 'web');
  const { kubeconfig } = await sandbox.createIdentity({
    cluster: 'production',
    namespace,
    rules: [{ apiGroups: ['', 'apps', 'batch'], resources: ['*'], verbs: ['get', 'list', 'watch', 'patch'] }],
  });
  const args = [
    'placement',
    'set',
    `${namespace}/deploy/web`,
    '-f',
    '-',
    '--kubeconfig',
    kubeconfig,
    '--cluster',
    '-/local',
  ];
  expect(await nodedeck(args, { stdin: LINUX })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Warning.*\s*.*The nodes cannot be listed/i),
  });
  expect(termsOf(await get('web'))).toEqual([[linux]]);
});
