import { startFaultProxy } from '@/testing/fault-proxy';
import {
  getGroup,
  machinesOf,
  patchGroup,
  providerFault,
  setNodeReady,
  waitForReady,
} from '@/testing/groups';
import { apply, configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

test('from Clusters to scaling default, whose Ready count follows without a reload', async ({
  page,
  app,
  sandbox,
}) => {
  await page.goto(app.link);
  await expect(page.getByRole('row', { name: /production/ })).toContainText(/3\/3 Ready.*vSphere.*v1\.34\.3/);
  await page.getByRole('link', { name: 'production' }).click();
  await expect(page.getByRole('region', { name: 'Control Plane', exact: true })).toContainText('3/3 Ready');
  await expect(
    page.getByRole('region', { name: 'Workers' }).getByRole('heading', { level: 3 }),
  ).toContainText(['infra', 'default']);

  const group = groupRegion(page, 'default');
  await expect(group).toContainText('3/3 Ready');
  const dialog = await configure(page, 'default');
  await dialog.getByLabel('Replicas requested').fill('4');
  const review = await save(page);
  await expect(review).toContainText('Adds 1 machine.');
  await expect(review.getByRole('row', { name: 'Replicas requested 3 4' })).toBeVisible();
  await expect(review).toContainText('Dry run passed');
  await review.getByRole('button', { name: 'YAML diff' }).click();
  await expect(review).toContainText('+  replicas: 4');
  await review.getByRole('button', { name: 'kubectl commands' }).click();
  await expect(review).toContainText(/kubectl .*patch .*default/);
  await apply(page);
  await expect(group).toContainText('4/4 Ready');
  expect((await getGroup(sandbox, 'default')).spec.replicas).toBe(4);

  await patchGroup(sandbox, 'default', { spec: { replicas: 3 } });
  await expect(group).toContainText('3/3 Ready');
  await waitForReady(sandbox, 'default');
});

test('a group expands to its nodes and its machines without one, and counts Ready from the Nodes', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const { name } = await addGroup();
  const [{ metadata }] = await machinesOf(sandbox, name);
  await open('groups');
  const group = groupRegion(page, name);
  await group.getByRole('button', { name, exact: true }).click();
  await expect(group.getByRole('link', { name: metadata.name, exact: true })).toHaveAttribute(
    'href',
    `/clusters/fleet/production/nodes/${metadata.name}`,
  );

  await setNodeReady(sandbox, metadata.name, 'False');
  await expect(group).toContainText('0/1 Ready');
  await patchGroup(sandbox, name, providerFault({ hold: 'provisioning' }));
  await patchGroup(sandbox, name, { spec: { replicas: 2 } });
  await expect(group.getByRole('row', { name: /no node yet/ })).toBeVisible();
  await expect(group).toContainText('Scaling up to 2');
});

test('one Save covers the Cluster API tab as people type it, after errors at their fields', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup({ replicas: 0 });
  await open('groups');
  const dialog = await configure(page, group.name);
  await dialog.getByRole('radio', { name: 'Automatic' }).check();
  await expect(dialog.getByLabel('Allow fewer than 2')).toBeChecked();
  await expect(dialog).toContainText('No Cluster Autoscaler seems to run');
  await dialog.getByLabel('Allow fewer than 2').uncheck();
  await dialog.getByLabel('Maximum nodes').fill('6');
  await dialog.getByLabel('maxSurge').fill('0');
  await dialog.getByRole('button', { name: 'When a machine is removed' }).click();
  await dialog.getByLabel('nodeDrainTimeout').fill('soon');
  await dialog.getByLabel('Roles').fill('ingress, gpu');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByLabel('Minimum nodes')).toBeFocused();
  await expect(dialog.getByLabel('Minimum nodes')).toHaveAccessibleDescription(/Allow fewer than 2/);
  await expect(dialog.getByLabel('maxSurge')).toHaveAccessibleDescription(/both/);
  await expect(dialog.getByLabel('nodeDrainTimeout')).toHaveAccessibleDescription(/Give a time such as/);

  await dialog.getByLabel('Minimum nodes').fill(' 2 ');
  await expect(dialog).toContainText('lies outside the range 2–6');
  await dialog.getByLabel('maxSurge').fill('25 %');
  await dialog.getByLabel('nodeDrainTimeout').fill('1h30m');
  await expect(await save(page)).toContainText('Changes in place');
  await apply(page);
  await expect(groupRegion(page, group.name)).toContainText('autoscaling 2–6');
  expect((await getGroup(sandbox, group)).spec).toMatchObject({
    replicas: 0,
    rollout: { strategy: { rollingUpdate: { maxSurge: '25%' } } },
    template: {
      metadata: { labels: { 'node-role.kubernetes.io/ingress': '', 'node-role.kubernetes.io/gpu': '' } },
      spec: { deletion: { nodeDrainTimeoutSeconds: 5400 } },
    },
  });
});

test("a draft survives Escape and someone else's edit, and wins only when the operator says so", async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup({ replicas: 0 });
  await open('groups');
  const dialog = await configure(page, group.name);
  await dialog.getByRole('button', { name: 'More about rollouts' }).click();
  await dialog.getByLabel('minReadySeconds').fill('5');
  await page.keyboard.press('Escape');
  await page
    .getByRole('dialog', { name: 'Discard unsaved changes?' })
    .getByRole('button', { name: 'Keep editing' })
    .click();

  await patchGroup(sandbox, group, { spec: { template: { spec: { minReadySeconds: 9 } } } });
  const review = await save(page);
  await expect(review.getByRole('row', { name: 'minReadySeconds 0s (default) 9s 5s' })).toBeVisible();
  await expect(review.getByRole('button', { name: 'Apply' })).toBeDisabled();
  await review.getByRole('button', { name: 'Keep my values' }).click();
  await expect(review).toContainText('Dry run passed');
  await apply(page);
  expect((await getGroup(sandbox, group)).spec.template.spec.minReadySeconds).toBe(5);
});

test('the page keeps its data and shows its age, and catches up after an expired watch', async ({
  page,
  open,
  sandbox,
  addGroup,
  launch,
}) => {
  const group = await addGroup();
  const [{ metadata: gone }] = await machinesOf(sandbox, group);
  const proxy = await startFaultProxy(sandbox.kubeconfigs.management);
  try {
    await open(`groups?open=${group.name}`, { app: await launch({ kubeconfig: proxy.kubeconfig }) });
    const region = groupRegion(page, group.name);
    await expect(region).toContainText(gone.name);
    await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Live');

    proxy.silence();
    await sandbox.management.delete(group.apiVersion, 'Machine', gone.name);
    await expect.poll(() => sandbox.management.find(group.apiVersion, 'Machine', gone.name)).toBeUndefined();
    const [{ metadata: added }] = await waitForReady(sandbox, group);
    await proxy.up();
    expect(proxy.expireWatches()).toBeGreaterThan(0);
    await expect(region).toContainText(added.name);
    await expect(region).not.toContainText(gone.name);

    await proxy.down();
    await expect(page.getByText(/Node groups are stale: last updated \d+ s ago/)).toBeVisible();
    await expect(region).toContainText('1/1 Ready');
    await proxy.up();
    await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Live');
  } finally {
    await proxy.close();
  }
});

test('--read-only disables each write with the reason, and a passed limit shows on every page', async ({
  page,
  open,
  sandbox,
  launch,
}) => {
  const flags = ['--read-only', '--max-worker-nodes', '2', '--limit-contact', '<b>ops</b>@example.com'];
  await open('groups', { app: await launch({ kubeconfig: sandbox.kubeconfigs.management, flags }) });
  const notice = page.getByText(/^Over the limit: \d+ of 2 worker nodes. Contact <b>ops<\/b>@example.com.$/);
  await expect(notice).toBeVisible();
  await expect(page.getByRole('button', { name: 'Add Worker Node Group' })).toBeDisabled();
  const dialog = await configure(page, 'default');
  await dialog.getByLabel('Replicas requested').fill('9');
  await expect(dialog.getByRole('button', { name: 'Save' })).toBeDisabled();
  await expect(dialog.getByRole('button', { name: 'Save' })).toHaveAccessibleDescription(/--read-only/);
  await page.keyboard.press('Enter');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await expect(reviewDialog(page)).toBeHidden();
  await page.getByRole('button', { name: 'Discard' }).click();
  await page.getByRole('link', { name: 'Clusters' }).click();
  await expect(page.getByRole('heading', { name: 'Clusters' })).toBeVisible();
  await expect(notice).toBeVisible();
});
