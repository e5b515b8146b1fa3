// An upgrade cannot be undone, so each test has a sandbox of its own. `npm run test:real` has Cluster API's controllers judge it.
import { uniq } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { nodedeck } from '@/testing/command-line';
import { coreOf } from '@/testing/groups';
import { operationState } from '@/testing/operations';
import { startTestSandbox } from '@/testing/sandbox';

const ALL = [
  { name: 'a ClusterClass', scenario: 'clusterclass', to: 'v1.35.1', rounds: ['v1.35.1'] },
  { name: 'a plain cluster', scenario: 'default', to: 'v1.36.0', rounds: ['v1.35.2', 'v1.36.0'] },
];
/** The browser tests upgrade a plain cluster. */
const CASES = process.env.NODEDECK_SANDBOX_CLUSTER_API || process.env.NODEDECK_FAULTS ? ALL : ALL.slice(0, 1);

test.each(CASES)(
  'upgrade takes $name to $to: the control plane first, then the groups in the chosen order',
  { timeout: 1_500_000 },
  async ({ scenario, to, rounds }) => {
    const sandbox = await startTestSandbox({ scenario, clusters: 'management' });
    onTestFinished(() => sandbox.stop());
    const { stateNamespace, stateFolder } = await operationState(sandbox);
    const run = (...args) =>
      nodedeck(
        [
          'upgrade',
          '--kubeconfig',
          sandbox.kubeconfigs.management,
          '--state-namespace',
          stateNamespace,
          ...args,
        ],
        { env: { XDG_STATE_HOME: stateFolder } },
      );
    const machines = () => sandbox.management.list(coreOf(sandbox), 'Machine');
    const args = [
      '--to',
      to.slice(1),
      '--order',
      'infra',
      ...rounds.slice(0, -1).flatMap((version) => ['--via', version]),
    ];

    expect(await run('--to', 'latest')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--to is not valid'),
    });
    const dry = await run(...args, '--dry-run', '--json');
    expect(dry).toMatchObject({ code: 0 });
    expect(JSON.parse(dry.stdout).steps).toMatchObject(
      rounds.flatMap((version) =>
        [
          [expect.stringMatching(/control-plane|^management/), 1],
          ['infra', 1],
          ['default', 2],
        ].map(([group, machines]) => ({
          cluster: 'management/management',
          group,
          machines,
          version,
          image: `ubuntu-2404-kube-${version}`,
        })),
      ),
    );
    expect(await run(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining('Add --yes') });
    expect(
      await sandbox.management.list('v1', 'ConfigMap', {
        namespace: stateNamespace,
        labelSelector: 'nodedeck.dev/operation',
      }),
    ).toEqual([]);

    const seen = new Map();
    const watching = setInterval(async () => {
      for (const machine of await machines()) seen.set(machine.metadata.name, machine);
    }, 500);
    const result = await run(...args, '--yes', '--wait').finally(() => clearInterval(watching));
    expect(result, result.stderr).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('has succeeded'),
    });

    const left = await machines();
    expect(left.map(({ spec }) => spec.version)).toEqual([to, to, to, to]);
    const groupOf = ({ metadata: { labels } }) =>
      labels['topology.cluster.x-k8s.io/deployment-name'] ??
      labels['cluster.x-k8s.io/deployment-name'] ??
      'plane';
    const made = [...seen.values()].filter(({ spec }) => rounds.includes(spec.version));
    expect(uniq(made.map((machine) => `${machine.spec.version} ${groupOf(machine)}`))).toEqual(
      rounds.flatMap((version) => ['plane', 'infra', 'default'].map((group) => `${version} ${group}`)),
    );
    // Every machine is replaced once in each round, so none was made with the new version and the old image.
    expect(seen.size).toBe(4 + 4 * rounds.length);
    const images = (await sandbox.management.list(`infrastructure.${coreOf(sandbox)}`, 'VSphereMachine')).map(
      ({ spec }) => spec.template,
    );
    expect(uniq(images)).toEqual([`ubuntu-2404-kube-${to}`]);
    expect(
      JSON.stringify((await sandbox.management.get(coreOf(sandbox), 'Cluster', 'management')).spec),
    ).not.toContain('defer-upgrade');
  },
);
