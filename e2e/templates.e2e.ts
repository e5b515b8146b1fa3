import { withValue } from '@/lib/base/path';
import { currentTemplate, getGroup, VSPHERE_SPEC, waitForReady } from '@/testing/groups';
import { PROVIDER_FIXTURES } from '@/testing/provider-fixtures';
import { apply, configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

/** The sandbox simulates these two, so its own CRDs stand in for the fixtures'. */
const SIMULATED = ['VSphereMachineTemplate', 'ShturvalMachineTemplate'];

test.describe('each provider', () => {
  test.beforeAll(({ sandbox }) =>
    sandbox.installCrd(
      ...PROVIDER_FIXTURES.filter(({ kind }) => !SIMULATED.includes(kind.kind)).map(({ crd }) => crd),
    ),
  );

  for (const { name, kind, apiVersion, spec, edit } of PROVIDER_FIXTURES) {
    test(`${name} has nothing to save until a field changes, and then saves that field alone`, async ({
      page,
      open,
      sandbox,
      addGroup,
    }) => {
      const group = await addGroup({ replicas: 0, template: { apiVersion, kind: kind.kind, spec } });
      const before = await currentTemplate(sandbox, group);
      const { generation } = (await getGroup(sandbox, group)).metadata;
      await open('groups');
      const dialog = await configure(page, group.name);
      for (const tab of ['Taints', 'MachineHealthCheck', 'History', 'InfraMachineTemplate'])
        await dialog.getByRole('tab', { name: tab }).click();
      const field = dialog.getByLabel(edit.label, { exact: true });
      await field.focus();
      await dialog.getByRole('button', { name: 'YAML', exact: true }).click();
      await expect(dialog.getByRole('textbox', { name: 'Template spec as YAML' })).toBeVisible();
      await expect(dialog.getByRole('button', { name: 'Save' })).toBeDisabled();
      expect((await getGroup(sandbox, group)).metadata.generation).toBe(generation);

      await field.fill(edit.text);
      await expect(dialog).toContainText(`The nodes of ${group.name} will be re-created`);
      await save(page);
      await apply(page);
      expect((await currentTemplate(sandbox, group)).spec).toEqual(
        withValue(before.spec, ['template', 'spec', ...edit.path], edit.value),
      );
    });
  }
});

test('a custom image stays while the size changes, and the machines roll to the new size', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const spec = { ...VSPHERE_SPEC, template: 'ubuntu-2204-custom' };
  const group = await addGroup({ replicas: 3, template: { spec } });
  await open('groups');
  const dialog = await configure(page, group.name, 'InfraMachineTemplate');
  await expect(dialog.getByLabel('VM template', { exact: true })).toHaveValue('ubuntu-2204-custom');
  const memory = dialog.getByLabel('Memory', { exact: true });
  await memory.fill('1,024');
  await expect(memory).toHaveAccessibleDescription(/1024.*\?/);
  await memory.fill('16 GB');
  await expect(memory).toHaveAccessibleDescription(/16384/);

  const review = await save(page);
  await expect(review).toContainText('Replaces 3 machines');
  await expect(review.getByRole('table', { name: 'Changed fields' }).getByRole('row')).toHaveText([
    /Before/,
    /Memory\s*8 GiB\s*16 GiB/,
  ]);
  await apply(page);
  expect((await currentTemplate(sandbox, group)).spec.template.spec).toEqual({ ...spec, memoryMiB: 16384 });
  await expect(groupRegion(page, group.name)).toContainText('16 GiB');
  for (const { metadata } of await waitForReady(sandbox, group)) {
    expect((await sandbox.workload.get('v1', 'Node', metadata.name)).status.capacity.memory).toBe('16Gi');
  }
});

test('templates are listed with their users, compared, and deleted when unused', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup({ replicas: 0 });
  const { apiVersion, kind } = group.template;
  const spares = [4, 8].map((numCPUs) => ({
    name: `${group.name}-${numCPUs}`,
    spec: { ...VSPHERE_SPEC, numCPUs },
  }));
  for (const { name, spec } of spares)
    await sandbox.management.create({ apiVersion, kind, metadata: { name }, spec: { template: { spec } } });
  await open(`templates?q=${group.name}`);
  const used = page.getByRole('row', { name: `MachineDeployment ${group.name}` });
  await expect(used.getByRole('button', { name: 'Delete' })).toBeDisabled();
  await used.getByRole('button', { name: group.name }).click();
  await expect(page.getByRole('dialog')).toContainText('numCPUs: 2');
  await page.keyboard.press('Escape');

  for (const { name } of spares) await page.getByRole('row', { name }).getByRole('checkbox').check();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByRole('dialog')).toContainText(/-\s+numCPUs: 4[^]*\+\s+numCPUs: 8/);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Delete selected' }).click();
  await expect(reviewDialog(page)).toContainText(spares[1].name);
  await apply(page);
  await expect(page.getByRole('row', { name: group.name })).toHaveCount(1);
  for (const { name } of spares)
    expect(await sandbox.management.find(apiVersion, kind, name)).toBeUndefined();
});
