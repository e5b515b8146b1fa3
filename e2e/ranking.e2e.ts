import { parse } from 'yaml';
import { getGroup, patchGroup, providerFault } from '@/testing/groups';
import { apply, expect, reviewDialog, test } from './support/fixtures';

const ROLE = 'node-role.kubernetes.io/render';
const withRole = { spec: { template: { metadata: { labels: { [ROLE]: '' } } } } };
const SPEC = { nodeSelector: { [ROLE]: '' }, containers: [{ name: 'app', image: 'app:1' }] };

test('Add a node scales the empty group that wins a Pending pod', async ({
  page,
  open,
  sandbox,
  addGroup,
  app,
  request,
}) => {
  const group = await addGroup({ replicas: 0, patch: withRole });
  await sandbox.workload.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: group.name },
    spec: SPEC,
  });
  await open(`pods?q=${group.name}`);
  await page.getByRole('button', { name: `Actions for ${group.name}` }).click();
  await page.getByRole('menuitem', { name: 'Which group serves this pod' }).click();
  const rows = page.getByRole('table', { name: 'Groups' }).getByRole('row');
  await expect(rows.nth(1)).toContainText(`1${group.name}0On a new nodeThe only group`);
  await expect(rows.filter({ hasText: 'default' })).toContainText(`Needs the label ${ROLE}`);

  const fit = (pod: string) =>
    request.get(`${app.url}/api/clusters/fleet/production/pods/default/${pod}/fit`, {
      headers: { authorization: `Bearer ${app.token}` },
    });
  expect((await (await fit(group.name)).json()).items[0]).toMatchObject({
    group: group.name,
    fits: true,
    reasons: [expect.any(String)],
  });
  expect((await fit('nobody')).status()).toBe(404);

  await patchGroup(sandbox, group, providerFault({ hold: 'provisioning' }));
  await page.getByRole('button', { name: 'Add a node' }).click();
  await apply(page);
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(1);
  await open(`pods?serve=default/Pod/${group.name}`);
  await expect(page.getByRole('dialog')).toContainText('1 new node is on its way already.');
  await patchGroup(sandbox, group, providerFault({}));
  await expect
    .poll(async () => (await sandbox.workload.get('v1', 'Pod', group.name)).spec.nodeName)
    .toContain(group.name);
  await sandbox.workload.delete('v1', 'Pod', group.name);
});

test('a workload and a pasted manifest are ranked, and the order is exported', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const range = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
  const annotations = { [`${range}-min-size`]: '0', [`${range}-max-size`]: '500' };
  const group = await addGroup({
    name: 'render.big',
    replicas: 0,
    patch: { ...withRole, metadata: { annotations } },
  });
  const winner = page.getByRole('table', { name: 'Groups' }).getByRole('row').nth(1);
  await open('placement?namespace=shop');
  await page.getByRole('button', { name: 'Actions for payments' }).click();
  await page.getByRole('menuitem', { name: 'Which group serves this pod' }).click();
  await expect(winner).toContainText(/^1/);

  await open('groups');
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Which group serves this pod' }).click();
  await page
    .getByLabel('Manifest')
    .fill(JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p' }, spec: SPEC }));
  await expect(winner).toContainText(group.name);
  await page.getByRole('button', { name: 'Close' }).click();

  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Export priorities' }).click();
  await expect(reviewDialog(page)).toContainText('--expander=priority');
  await apply(page);
  const name = 'cluster-autoscaler-priority-expander';
  const { data } = await sandbox.workload.get('v1', 'ConfigMap', name, 'kube-system');
  const ascending = Object.values(parse(data.priorities)).flat();
  expect(ascending.at(0)).toBe('^MachineDeployment/fleet/default$');
  expect(ascending.at(-1)).toBe('^MachineDeployment/fleet/render\\.big$');
  await sandbox.workload.delete('v1', 'ConfigMap', name, 'kube-system');
});
