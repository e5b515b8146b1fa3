import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { withValue } from '@/lib/base/path';
import { nodedeck } from '@/testing/command-line';
import { scratchFolder } from '@/testing/connection';
import { openConsole, scratchGroup } from '@/testing/console';
import { asDocument } from '@/testing/gitops';
import { coreOf, getGroup } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';

let sandbox;
beforeAll(async () => void (sandbox = await sharedSandbox()));

const preview = (args, stdin) =>
  nodedeck(['--kubeconfig', sandbox.kubeconfigs.management, 'preview', ...args], { stdin });
const report = async (args, stdin) => JSON.parse((await preview(['--json', ...args], stdin)).stdout);
const kinds = (findings) => findings.map(({ kind }) => kind);

async function documentOf(kind, name, namespace = 'fleet', apiVersion = coreOf(sandbox)) {
  return withValue(
    asDocument(await sandbox.management.get(apiVersion, kind, name, namespace)),
    ['metadata', 'namespace'],
    namespace,
  );
}
const scaled = async (replicas, namespace) =>
  stringify(
    withValue(await documentOf('MachineDeployment', 'default', namespace), ['spec', 'replicas'], replicas),
  );

test('--fail-on makes a danger or a warning fail, and without it the exit code stays 0', async () => {
  const codes = async (text) =>
    Promise.all(
      [[], ['--fail-on', 'DANGER'], ['--fail-on', 'warning']].map(
        async (args) => (await preview(['-f', '-', ...args], text)).code,
      ),
    );
  expect(await codes(await scaled(0))).toEqual([0, 2, 2]);
  expect(await codes(await scaled(4))).toEqual([0, 0, 0]);
  const patch = stringify({ ...(await documentOf('MachineDeployment', 'default')), spec: { replicas: 4 } });
  expect(await codes(patch)).toEqual([0, 0, 2]);
  expect((await preview(['-f', '-', '--format', 'markdown'], patch)).stdout).toMatch(
    /^### Apply[^]*Warning:\*\* .*is a patch and not a whole object[^]*```diff/,
  );
  expect(await preview(['-f', '-', '--fail-on', 'error'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('warning, danger'),
  });
});

test('Files for Git are valid input, and no warning says that Git will undo them', async () => {
  const group = await scratchGroup(sandbox, {
    patch: { metadata: { labels: { 'kustomize.toolkit.fluxcd.io/name': 'clusters' } } },
  });
  const review = await openConsole(sandbox).review(group.name, ({ template }) => ({
    template: { ...template, numCPUs: 4 },
    replicas: 1,
  }));
  expect(await report(['-f', '-'], review.gitFiles.text)).toMatchObject({
    changes: 2,
    machines: { added: 1 },
    blockers: [],
    warnings: [],
    consents: [],
  });
});

test('a folder is reviewed for every cluster in it, with its overlays built and other files passed over', async () => {
  const write = scratchFolder();
  const folder = path.dirname(write('management.yml', await scaled(3, 'management')));
  write('values.yaml', 'replicas: 3\n');
  write('.github/job.yaml', '{');
  write(
    'production/kustomization.yaml',
    'resources: [group.yaml]\npatches:\n- target: {name: default}\n  path: more.yaml\n',
  );
  write('production/group.yaml', await scaled(1));
  const patch = write('production/more.yaml', '- {op: replace, path: /spec/replicas, value: 5}\n');
  expect(await report(['-f', folder])).toMatchObject({
    machines: { added: 3 },
    reviews: [
      { cluster: 'management/management', machines: { added: 1 } },
      { cluster: 'fleet/production', machines: { added: 2 } },
    ],
  });
  expect(await preview(['-f', patch])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('This is a JSON patch, and not a whole object'),
  });
  write('production/kustomization.yaml', 'resources: [https://example.com/base]\n');
  expect(await preview(['-f', folder])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Pipe the output of kustomize build'),
  });
});

test('with the earlier files, it reviews what pruning deletes and the fields that Git drops', async () => {
  const write = scratchFolder();
  const [infra, workers] = [
    await documentOf('MachineDeployment', 'infra'),
    await documentOf('MachineDeployment', 'default'),
  ];
  const { kind, name } = (await getGroup(sandbox, 'default')).spec.template.spec.infrastructureRef;
  const template = await documentOf(kind, name, 'fleet', `infrastructure.${coreOf(sandbox)}`);
  const run = (...documents) =>
    report(
      [
        '-f',
        '-',
        '--before',
        write('old.yaml', [infra, workers, template].map((each) => stringify(each)).join('---\n')),
      ],
      documents.map((each) => stringify(each)).join('---\n'),
    );

  const withoutInfra = await run(workers, template);
  expect([withoutInfra.machines.removed, kinds(withoutInfra.warnings)]).toEqual([
    2,
    expect.arrayContaining(['pruned', 'deletes-group']),
  ]);
  expect((await run(infra, workers)).warnings).toMatchObject([
    { message: expect.stringContaining('still needs it') },
  ]);
  expect(
    (await run(infra, withValue(workers, ['spec', 'replicas'], undefined), template)).machines.removed,
  ).toBe(2);
});
