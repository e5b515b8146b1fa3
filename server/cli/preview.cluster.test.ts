import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { nodedeck } from '@/testing/command-line';
import { scratchGroup } from '@/testing/console';
import { getGroup, VSPHERE_SPEC } from '@/testing/groups';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';

let sandbox: TestSandbox;
beforeAll(async () => void (sandbox = await sharedSandbox()));

const preview = (stdin: string | Uint8Array, ...args: string[]) =>
  nodedeck(['--kubeconfig', sandbox.kubeconfigs.management, 'preview', '-f', '-', ...args], { stdin });

async function report(stdin: string | Uint8Array, ...args: string[]) {
  const { code, stdout, stderr } = await preview(stdin, '--json', ...args);
  expect(stderr).toBe('');
  return { code, ...JSON.parse(stdout) };
}

const deployment = (spec: object, name = 'default') =>
  stringify({
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineDeployment',
    metadata: { name, namespace: 'fleet' },
    spec,
  });

const TEMPLATE = {
  apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2',
  kind: 'VSphereMachineTemplate',
  metadata: { name: 'previewed', namespace: 'fleet' },
  spec: { template: { spec: { ...VSPHERE_SPEC, numCPUs: 8, memoryMiB: 32768 } } },
};
const REPOINTED = deployment({ template: { spec: { infrastructureRef: { name: 'previewed' } } } });

test('a new template and the group that points to it are one review, and nothing is written', async () => {
  const { generation } = (await getGroup(sandbox, 'default')).metadata;
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: vcenter}\nstringData: {password: hunter2}\n';
  const { code, stdout } = await preview([REPOINTED, stringify(TEMPLATE), secret].join('---\n'));
  expect(code).toBe(0);
  for (const text of [
    'in fleet/production',
    'Replaces 3 machines, 1 at a time',
    '16 GiB → 32 GiB',
    'Dry run passed',
    '+        name: previewed',
    'Secret vcenter is not reviewed',
  ])
    expect(stdout).toContain(text);
  expect(stdout).not.toContain('hunter2');
  expect((await getGroup(sandbox, 'default')).metadata.generation).toBe(generation);
  expect(await sandbox.management.find(TEMPLATE.apiVersion, TEMPLATE.kind, 'previewed')).toBeUndefined();
});

test("kubectl's own output changes nothing until it is edited, even as PowerShell saves it", async () => {
  const live = await getGroup(sandbox, 'default');
  const list = () =>
    stringify({ apiVersion: 'v1', kind: 'List', items: [live], metadata: { resourceVersion: '' } });
  expect(await report(list())).toMatchObject({
    code: 0,
    changes: 0,
    machines: { added: 0, removed: 0, replaced: 0 },
  });
  live.spec.replicas += 2;
  expect(await report(Buffer.from(`\uFEFF${list().replaceAll('\n', '\r\n')}`, 'utf16le'))).toMatchObject({
    code: 0,
    machines: { added: 2, removed: 0, replaced: 0 },
    blockers: [],
    fields: [{ label: 'spec.replicas' }],
  });
});

test('a new group counts the machines that its defaults give it', async () => {
  const { template } = (await getGroup(sandbox, 'default')).spec;
  const spec = { clusterName: 'production', selector: {}, template: { spec: template.spec } };
  expect(await report(deployment(spec, 'brand-new'))).toMatchObject({
    code: 0,
    groups: [{ group: 'brand-new', added: 1 }],
  });
});

test('a field that only the last applied manifest had is removed', async () => {
  const last = JSON.stringify({ spec: { paused: true, replicas: 0 } });
  const metadata = { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': last } };
  const { name } = await scratchGroup(sandbox, { patch: { metadata, spec: { paused: true } } });
  const { fields } = await report(
    deployment({ replicas: 0 }, name).replace('namespace: fleet', ''),
    '--cluster',
    'Fleet/Production',
  );
  expect(fields).toEqual([{ label: 'spec.paused', before: 'true', after: 'not set' }]);
});

test.each([
  [REPOINTED, { kind: 'missing-template' }],
  [deployment({ template: { spec: { version: 'v1.35.0' } } }), { kind: 'version-skew' }],
  [deployment({ replicas: 3, replica: 4 }), { kind: 'invalid', file: 'standard input', line: 8 }],
  [deployment({ clusterName: 'production' }).replace('v1beta2', 'v1alpha3'), { kind: 'not-served', line: 1 }],
])('blockers give exit code 2: %#', async (manifest, blocker) => {
  expect(await report(manifest)).toMatchObject({ code: 2, blockers: [blocker] });
});

test('an identity that may only read still gets its review', async () => {
  const rules = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }];
  const { kubeconfig } = await sandbox.createIdentity({ rules });
  expect(await report(deployment({ replicas: 4 }), '--kubeconfig', kubeconfig)).toMatchObject({
    code: 0,
    machines: { added: 1 },
    dryRun: { verdict: 'unchecked', message: expect.stringContaining('cannot patch') },
  });
});

test('a file about two clusters is reviewed for both, or for the one that is named', async () => {
  const both = [deployment({ replicas: 4 }), deployment({ replicas: 4 }).replace('fleet', 'management')].join(
    '---\n',
  );
  expect((await report(both)).reviews.map(({ cluster }) => cluster)).toEqual([
    'fleet/production',
    'management/management',
  ]);
  expect(await report(both, '--cluster', 'management/management')).toMatchObject({
    machines: { added: 2 },
    skipped: [{ reason: 'It is part of fleet/production.' }],
  });
});

test.each([
  [`${REPOINTED}---\n${REPOINTED}`, [], 'standard input, line 12: MachineDeployment default is there twice'],
  [
    REPOINTED.replace('namespace: fleet', ''),
    [],
    'Choose a cluster with --cluster: there are fleet/production and management/management',
  ],
  [REPOINTED, ['--cluster', 'fleet/staging'], 'There is no Cluster fleet/staging'],
  ['apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}', [], 'nothing to review. ConfigMap a'],
])('an error gives one line and exit code 1: %#', async (manifest, args, message) => {
  expect(await preview(manifest, ...args)).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
