import { getGroup, machinesOf, waitForReady } from '@/testing/groups';
import { unique } from '@/testing/unique';
import { apply, choose, configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

test('a group is cloned, on another provider too, and deleted with all that was its own', async ({
  page,
  open,
  sandbox,
}) => {
  const name = unique('gpu');
  await open('groups');
  await page.getByRole('button', { name: 'Actions for infra' }).click();
  await page.getByRole('menuitem', { name: 'Clone group' }).click();
  const dialog = page.getByRole('dialog', { name: 'Add Worker Node Group' });
  await expect(dialog.getByLabel('Roles')).toHaveValue('infra');
  await dialog.getByLabel('Name', { exact: true }).fill('default');
  await expect(dialog.getByRole('combobox', { name: 'Provider type' })).toBeHidden();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByLabel('Name', { exact: true })).toHaveAccessibleDescription(/taken|already/);

  await dialog.getByLabel('Name', { exact: true }).fill(name);
  await dialog.getByLabel('Replicas requested').fill('1');
  await dialog.getByLabel('Roles').fill('gpu');
  await choose(dialog, 'Provider type', /Shturval/);
  await expect(dialog.getByLabel('Roles')).toHaveValue('gpu');
  await dialog.getByRole('tab', { name: 'InfraMachineTemplate' }).click();
  await dialog.getByLabel('Host role').fill('worker');
  await expect(dialog).toContainText(/\d+ free hosts? match/);
  await expect(await save(page)).toContainText('Adds 1 machine.');
  await apply(page);
  await expect(groupRegion(page, name)).toContainText('1/1 Ready');
  const { infrastructureRef } = (await getGroup(sandbox, name)).spec.template.spec;
  expect(infrastructureRef.kind).toBe('ShturvalMachineTemplate');

  const [machine] = await waitForReady(sandbox, name);
  await page.getByRole('button', { name: `Actions for ${name}` }).click();
  await page.getByRole('menuitem', { name: 'Delete group' }).click();
  await expect(reviewDialog(page)).toContainText(machine.metadata.name);
  await expect(reviewDialog(page).getByRole('button', { name: 'Apply' })).toBeDisabled();
  await page.getByLabel(`Type ${name} to confirm`).fill(name);
  await apply(page);
  await expect(groupRegion(page, name)).toBeHidden();
  expect(await machinesOf(sandbox, name)).toEqual([]);
  await expect
    .poll(() =>
      sandbox.management.find(
        'infrastructure.cluster.x-k8s.io/v1beta1',
        infrastructureRef.kind,
        infrastructureRef.name,
      ),
    )
    .toBeUndefined();
});

test('taints are added, replaced, edited and removed as chips, and reach the nodes only after Save', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup();
  const stored = async () => (await getGroup(sandbox, group)).spec.template.spec.taints;
  await open('groups');
  const dialog = await configure(page, group.name, 'Taints');
  await expect(dialog).toContainText('No Taints');
  const adding = page.getByRole('dialog', { name: 'Add Taints' });
  async function add(key: string) {
    await dialog.getByRole('button', { name: 'Add taint' }).click();
    await adding.getByLabel('Key').fill(key);
    await adding.getByRole('button', { name: 'Add' }).click();
  }

  await add('node.kubernetes.io/not-ready');
  await expect(adding.getByLabel('Key')).toHaveAccessibleDescription(/reserved/);
  await adding.getByLabel('Key').fill('dedicated');
  await adding.getByRole('button', { name: 'Add' }).click();
  await add('dedicated=web:NoSchedule');
  await page.getByRole('button', { name: 'Replace' }).click();
  await add('spare');
  await dialog.getByRole('button', { name: 'Remove spare:NoSchedule' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await dialog.getByText('dedicated=web:NoSchedule').click();
  await page.getByRole('dialog', { name: 'Edit Taints' }).getByLabel('Value').fill('batch');
  await page.getByRole('button', { name: 'Update' }).click();
  await expect(dialog).toContainText('on 0 of 1 node');
  expect(await stored()).toBeUndefined();

  await expect(await save(page)).toContainText("is put on today's 1 node in place");
  await apply(page);
  await expect(groupRegion(page, group.name)).toContainText(
    'taint dedicated=batch:NoSchedule on 1 of 1 node',
  );
  expect(await stored()).toEqual([
    { key: 'dedicated', value: 'batch', effect: 'NoSchedule', propagation: 'Always' },
  ]);
});

test('a health check is turned on, and shows healthy against expected', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup();
  await open('groups');
  const dialog = await configure(page, group.name, 'MachineHealthCheck');
  await dialog.getByRole('switch').check();
  await dialog.getByLabel('Unhealthy limit').fill('40%');
  await expect(dialog).toContainText('40% of 1 machine rounds down to zero');
  await dialog.getByLabel('Startup timeout').fill('15 min');
  await save(page);
  await apply(page);
  const check = await sandbox.management.get(group.apiVersion, 'MachineHealthCheck', group.name);
  expect(check.spec).toMatchObject({
    checks: { nodeStartupTimeoutSeconds: 900 },
    remediation: { triggerIf: { unhealthyLessThanOrEqualTo: '40%' } },
  });
  await expect(await configure(page, group.name, 'MachineHealthCheck')).toContainText(
    '1 healthy of 1 expected',
  );
  await sandbox.management.delete(group.apiVersion, 'MachineHealthCheck', group.name);
});

test('the control plane has no taints, keeps an odd count, and takes an upgrade with its image', async ({
  page,
  open,
  addGroup,
}) => {
  await addGroup({
    replicas: 0,
    template: {
      spec: { template: 'ubuntu-2404-kube-v1.35.0', network: { devices: [{ networkName: 'vm' }] } },
    },
  });
  await open('groups');
  const dialog = await configure(page, 'production-control-plane');
  await expect(dialog.getByRole('tab', { name: 'Taints' })).toBeHidden();
  await expect(dialog).toContainText('The etcd quorum survives 1 failure.');
  await expect(dialog).toContainText('certificates expire on');
  await dialog.getByLabel('Replicas requested').fill('4');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByLabel('Replicas requested')).toHaveAccessibleDescription(/odd/);
  await dialog.getByLabel('Replicas requested').fill('3');

  await dialog.getByLabel('Kubernetes version').fill('1.35.0');
  await dialog.getByRole('button', { name: 'Use ubuntu-2404-kube-v1.35.0' }).click();
  const review = await save(page);
  await expect(review).toContainText('Replaces 3 machines, 1 at a time.');
  await expect(review.getByRole('table', { name: 'Changed fields' }).getByRole('row')).toContainText([
    'Before',
    'v1.35.0',
    'ubuntu-2404-kube-v1.35.0',
  ]);
});

test('a group says how many of its nodes are cordoned', async ({ page, open, sandbox, addGroup }) => {
  const { name } = await addGroup({ replicas: 2 });
  const cordoned = async () =>
    (await sandbox.workload.list('v1', 'Node')).filter(
      ({ metadata, spec }) => metadata.name.startsWith(name) && spec.unschedulable,
    );
  await open('groups');
  await page.getByRole('button', { name: `Actions for ${name}` }).click();
  await page.getByRole('menuitem', { name: 'Cordon group', exact: true }).click();
  await apply(page);
  await expect(groupRegion(page, name)).toContainText('Cordoned');
  const nodes = await cordoned();
  expect(nodes).toHaveLength(2);

  await sandbox.workload.patch('v1', 'Node', nodes[0].metadata.name, { spec: { unschedulable: null } });
  await expect(groupRegion(page, name)).toContainText('1 cordoned');
});
