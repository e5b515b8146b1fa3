import type { Page } from '@playwright/test';
import { LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { startBareCluster } from '@/testing/bare-cluster';
import { startFaultProxy } from '@/testing/fault-proxy';
import {
  createGroup,
  deleteGroup,
  machineNames,
  machinesOf,
  patchGroup,
  providerFault,
  waitForReady,
} from '@/testing/groups';
import { LOCAL_DATA, nodeScene, SLOW_TO_STOP, type Scene } from '@/testing/nodes';
import { apply, test as base, choose, expect, groupRegion, reviewDialog, save } from './support/fixtures';

const test = base.extend<{ scene: Scene }>({
  async scene({ sandbox }, provide) {
    const scene = nodeScene(sandbox);
    await provide(scene);
    await scene.cleanUp();
  },
});

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const row = (page: Page, name: string) => page.getByRole('row').filter({ hasText: name });
const listed = (page: Page) => page.getByRole('table', { name: 'Nodes' }).getByRole('link');

test('finds nodes, and acts only on the ticked ones that show', async ({ page, open, scene }) => {
  const [web1, web2, db] = await Promise.all([
    scene.addNode('web-1', { metadata: { labels: { 'topology.kubernetes.io/zone': 'attic' } } }),
    scene.addNode('web-2', {
      spec: { providerID: 'test://second' },
      status: { conditions: [{ type: 'Ready', status: 'False' }], nodeInfo: { kubeletVersion: 'v1.31.1' } },
    }),
    scene.addNode('db-only', { status: { addresses: [{ type: 'InternalIP', address: '192.0.2.77' }] } }),
  ]);
  await open('nodes');
  const search = page.getByRole('searchbox');
  for (const node of [web1, web2]) await page.getByRole('checkbox', { name: `Select ${node}` }).check();
  await search.fill('192.0.2.77');
  await expect(listed(page)).toHaveText([db]);
  await page.getByRole('checkbox', { name: `Select ${db}` }).check();
  await button(page, 'Drain').click();
  await expect(reviewDialog(page)).toContainText(`Drain ${db}`);
  await apply(page);
  await expect(row(page, db)).toContainText('Drained');
  for (const node of [web1, web2]) expect((await scene.node(node)).spec.unschedulable).toBeUndefined();

  await search.fill('test://second');
  await expect(listed(page)).toHaveText([web2]);
  await search.fill('');
  for (const [name, nodes] of [
    ['NotReady', [web2]],
    ['Cordoned', [db, 'legacy-worker-01']],
  ] as const) {
    await page.getByRole('checkbox', { name }).click();
    await expect(listed(page)).toHaveText([...nodes]);
    await page.getByRole('checkbox', { name }).click();
  }
  await choose(page.getByRole('main'), 'Version', 'v1.31.1');
  await expect(listed(page)).toHaveText([web2]);
  await choose(page.getByRole('main'), 'Zone', 'attic');
  await button(page, 'Clear filters').click();
  await choose(page.getByRole('main'), 'Group', /^infra$/);
  await expect(listed(page)).toHaveText([/^infra-/, /^infra-/]);
});

test('cordons a node, and edits its labels and taints while a controller does too', async ({
  page,
  open,
  scene,
  sandbox,
}) => {
  const node = await scene.addNode();
  await open(`nodes/${node}`);
  for (const [action, unschedulable] of [
    ['Cordon', true],
    ['Uncordon', undefined],
  ] as const) {
    await button(page, action).click();
    await apply(page);
    expect((await scene.node(node)).spec.unschedulable).toBe(unschedulable);
  }

  await button(page, 'Edit labels').click();
  await button(page, 'Add label').click();
  await page.getByLabel('Key').last().fill('my disk=ssd');
  await button(page, 'Save').click();
  await expect(page.getByText('"my disk" is not a valid name')).toBeVisible();
  await page.getByLabel('Key').last().fill('disk=ssd');
  await save(page);
  await apply(page);
  await expect(page.getByRole('region', { name: 'Labels' })).toContainText('disk=ssd');

  await button(page, 'Edit taints').click();
  await button(page, 'Add taint').click();
  const maint = { key: 'maint', value: 'true', effect: 'NoSchedule' };
  await sandbox.workload.patch('v1', 'Node', node, [{ op: 'add', path: '/spec/taints/-', value: maint }]);
  await page.getByLabel('Key').last().fill('team=a:NoSchedule');
  await save(page);
  await apply(page);
  expect((await scene.node(node)).spec.taints).toEqual(
    expect.arrayContaining([maint, { key: 'team', value: 'a', effect: 'NoSchedule' }]),
  );
  await button(page, 'YAML').click();
  await expect(page.getByRole('dialog')).toContainText('disk: ssd');
});

test('asks for consent, shows the budget that holds a drain, cancels, resumes, and goes on without the tab', async ({
  page,
  open,
  scene,
}) => {
  const node = await scene.addNode();
  const cache = await scene.addManagedPod(node, 'cache', LOCAL_DATA);
  const budget = await scene.addBudget(cache);
  await open(`nodes/${node}`);
  await button(page, 'Drain').click();
  await expect(reviewDialog(page)).toContainText(`default/${cache} would lose local data`);
  await page.getByRole('checkbox', { name: 'Evict pods with local data' }).click();
  await expect(reviewDialog(page)).toContainText(`loses its local data (emptyDir): default/${cache}`);
  await apply(page);
  const panel = page.getByRole('region', { name: 'Drain' });
  await expect(panel.getByRole('row', { name: cache })).toContainText(
    `Held back by budget default/${budget.name}`,
  );

  await button(page, 'Cancel drain').click();
  await apply(page);
  await expect(panel).toContainText('Drain cancelled');
  await button(page, 'Resume drain').click();
  await apply(page);
  await page.close();
  await budget.remove();
  await expect.poll(() => scene.drain(node)).toMatchObject({ phase: 'drained', gone: 1 });
  expect(await scene.pod(cache)).toBeUndefined();
});

test('stays draining and names a slow pod until it is gone', async ({ page, open, scene }) => {
  const node = await scene.addNode();
  const queue = await scene.addManagedPod(node, 'queue', SLOW_TO_STOP);
  await open(`nodes/${node}`);
  await button(page, 'Drain').click();
  await apply(page);
  const panel = page.getByRole('region', { name: 'Drain' });
  await expect(panel.getByRole('row', { name: queue })).toContainText('Stopping');
  await expect(panel.getByRole('status')).toContainText('Draining');
  await scene.finish(queue);
  await expect(panel.getByRole('status')).toContainText('Drained');
});

test('tells one who may list pods in one namespace only that there may be more', async ({
  page,
  open,
  launch,
  sandbox,
  scene,
}) => {
  const { kubeconfig } = await sandbox.createIdentity({
    cluster: 'production',
    namespace: 'default',
    rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch'] }],
    clusterRules: [{ apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch', 'patch'] }],
  });
  const node = await scene.addNode();
  const pod = await scene.addPod(node);
  await open(`nodes/${node}`, { app: await launch({ kubeconfig }), cluster: LOCAL_CLUSTER });
  await expect(row(page, pod)).toBeVisible();
  await expect(page.getByRole('region', { name: 'Pods' })).toContainText('may be incomplete');
  await button(page, 'Drain').click();
  await expect(reviewDialog(page)).toContainText('access is missing');
  await expect(reviewDialog(page).getByRole('button', { name: 'Apply' })).toBeDisabled();
});

test('goes from a group to a node, through maintenance, and removes it', async ({
  page,
  open,
  addGroup,
  sandbox,
  scene,
}) => {
  const size = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
  const range = (min: string | null, max: string | null) => ({
    metadata: { annotations: { [`${size}-min-size`]: min, [`${size}-max-size`]: max } },
  });
  const labels = { 'node-role.kubernetes.io/batch': '' };
  const group = await addGroup({
    patch: { ...range('1', '3'), spec: { template: { metadata: { labels } } } },
  });
  const node = (await machinesOf(sandbox, group))[0]?.metadata.name ?? '';
  await open(`groups?open=${group.name}`);
  await expect(groupRegion(page, group.name).getByRole('group', { name: 'Capacity' })).toContainText(
    /CPU [\d.]+ of [\d.]+.*Memory.*Pods \d+ of 110.*Headroom at 3 nodes: CPU 5/,
  );
  await page.getByRole('link', { name: node }).click();
  await expect(page.getByRole('region', { name: 'Overview' })).toContainText('VSphereMachine');
  await expect(page.getByRole('listitem').filter({ hasText: '/batch' })).toContainText('group puts it back');
  await expect(page.getByRole('table', { name: 'Pods' })).toContainText('kube-proxy');

  await button(page, 'Start maintenance').click();
  await page.getByLabel('Reason').fill('New <b>disk</b>');
  await save(page);
  await apply(page);
  await expect(page.getByText(/In maintenance for .* New <b>disk<\/b>/)).toBeVisible();
  await button(page, 'End maintenance').click();
  await apply(page);
  expect(await scene.maintenance(node)).toBeNull();

  await patchGroup(sandbox, group, range(null, null));
  await button(page, 'Remove and shrink').click();
  await apply(page);
  expect(await waitForReady(sandbox, group)).toEqual([]);
});

test('has a page for a machine without a node, and replaces it', async ({ page, open, sandbox }) => {
  const group = await createGroup(sandbox, { patch: providerFault({ hold: 'provisioning' }) });
  const machines = () => machineNames(sandbox, group);
  try {
    await expect.poll(machines).toHaveLength(1);
    const [machine = ''] = await machines();
    await open(`nodes?group=${group.name}`);
    await page.getByRole('link', { name: machine }).click();
    await expect(page.getByRole('table', { name: 'Machine conditions' })).toContainText(
      'InfrastructureReady',
    );
    await expect(button(page, 'Drain')).toHaveAccessibleDescription('It has no node.');
    await button(page, 'Replace').click();
    await apply(page);
    await expect.poll(machines).toEqual([expect.not.stringContaining(machine)]);
  } finally {
    await deleteGroup(sandbox, group);
  }
});

test('deletes an unidentified node, and shows the tab only where there is one', async ({
  page,
  open,
  scene,
  sandbox,
}) => {
  const node = await scene.addNode();
  const pod = await scene.addPod(node);
  await open('nodes');
  const tab = page.getByRole('tab', { name: 'Unidentified Nodes' });
  await tab.click();
  await button(page, `Delete ${node}`).click();
  await expect(reviewDialog(page)).toContainText(`default/${pod}`);
  await apply(page);
  await expect(row(page, node)).toBeHidden();
  expect(await sandbox.workload.find('v1', 'Node', node)).toBeUndefined();

  const answered = page.waitForResponse(
    async (response) =>
      response.url().includes('management/unidentified') && (await response.json()).total === 0,
  );
  await open('nodes', { cluster: { namespace: 'management', name: 'management' } });
  await answered;
  await expect(listed(page)).toHaveCount(4);
  await expect(tab).toBeHidden();
});

test('lists, finds and opens one of 1,200 nodes while the pods are held back', async ({
  page,
  open,
  launch,
}) => {
  const cluster = await startBareCluster();
  const proxy = await startFaultProxy(cluster.kubeconfigPath);
  try {
    const status = { allocatable: { cpu: '4', memory: '16Gi', pods: '110' } };
    const names = Array.from({ length: 1_200 }, (_, index) => `node-${index + 1}`);
    const create = (name: string) =>
      cluster.client.create({ apiVersion: 'v1', kind: 'Node', metadata: { name }, status });
    while (names.length > 0) await Promise.all(names.splice(0, 20).map(create));

    const hold = proxy.always({ path: /\/pods$/ }, { type: 'hold' });
    await open('nodes', { app: await launch({ kubeconfig: proxy.kubeconfig }), cluster: LOCAL_CLUSTER });
    await expect(page.getByRole('main')).toContainText(/of 1,?200/);
    await page.getByRole('searchbox').fill('node-1200');
    await expect(listed(page)).toHaveText(['node-1200']);
    await listed(page).click();
    const pods = page.getByRole('table', { name: 'Resources' }).getByRole('row', { name: 'Pods' });
    await expect(pods).toContainText('unknown');
    await expect(page.getByRole('table', { name: 'Pods' })).toHaveAttribute('aria-busy', 'true');
    hold.clear();
    await expect(pods).toContainText('%');
  } finally {
    await page.close();
    await proxy.close();
    await cluster.stop();
  }
});
