import { expect, onTestFinished, test } from 'vitest';
import { deployApps, homeGroup, removeApps } from '@/testing/apps';
import { EVERYTHING, openConsole, scratchGroup } from '@/testing/console';
import { currentTemplate, machineNames, VSPHERE_SPEC, waitForReady } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';
import { listResilience, listSavings } from './resilience';
import { readStudy } from './study';
import { listUsage } from './usage';

/** Stands in for metrics-server, at the same addresses. */
const METRICS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'nodes.metrics.k8s.io', annotations: { 'api-approved.kubernetes.io': 'unapproved' } },
  spec: {
    group: 'metrics.k8s.io',
    scope: 'Cluster',
    names: { kind: 'NodeMetrics', plural: 'nodes' },
    versions: [
      {
        name: 'v1beta1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

test('real use shows where the metrics API is served, and a smaller size changes only that size', async () => {
  const sandbox = await sharedSandbox();
  const { workload } = sandbox;
  const home = unique('large');
  const spec = { ...VSPHERE_SPEC, numCPUs: 8, memoryMiB: 16_384 };
  const group = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 2, template: { spec } });
  await waitForReady(sandbox, group);
  await deployApps(workload, home, [{ name: 'api', replicas: 2, cpu: '1' }]);
  onTestFinished(() => removeApps(workload, home));
  const app = openConsole(sandbox);
  const query = { ...EVERYTHING, q: home };
  const usage = () => listUsage(app.session, app.cluster, query);

  expect(await usage()).toMatchObject({ state: 'absent', total: null });
  await workload.create(METRICS);
  onTestFinished(() => workload.delete(METRICS.apiVersion, METRICS.kind, METRICS.metadata.name));
  for (const name of await machineNames(sandbox, group)) {
    const figures = {
      apiVersion: 'metrics.k8s.io/v1beta1',
      kind: 'NodeMetrics',
      metadata: { name },
      usage: { cpu: '250000000n', memory: '1Gi' },
    };
    await expect
      .poll(() => workload.raw('POST', '/apis/metrics.k8s.io/v1beta1/nodes', figures))
      .toBeDefined();
  }
  await expect.poll(usage).toMatchObject({ items: [{ used: { cpu: 0.5, memory: 2 ** 31 } }] });

  const stranger = { ...app.session, caller: { kind: 'user', username: 'stranger', groups: [] } };
  await expect
    .poll(() => listSavings(app.session, app.cluster, query))
    .toMatchObject({ items: [{ options: [{ nodes: 3, savedCpus: 10 }] }] });
  expect(await listResilience(stranger, app.cluster, query).catch(() => ({ items: [] }))).toMatchObject({
    items: [],
  });
  const asked = await Promise.all(
    [0, 1].map(() =>
      readStudy({ ...app.session, fleet: Object.create(app.session.fleet) }, app.cluster, 'savings'),
    ),
  );
  expect(asked[0].study, 'requests share one study').toBe(asked[1].study);
  const [{ from, to }] = (await listSavings(app.session, app.cluster, query)).items[0].options;
  const review = await app.save({ type: 'configure-group', group: { name: group.name }, from, to });
  expect(review.consents).toEqual([]);
  expect((await currentTemplate(sandbox, group)).spec.template.spec).toEqual({
    ...spec,
    numCPUs: 2,
    memoryMiB: 4096,
  });
});
