import type { Page } from '@playwright/test';
import { stringify } from 'yaml';
import { getGroup, machinesOf, waitForReady } from '@/testing/groups';
import { strayMachine } from '@/testing/stray-machine';
import { apply, choose, expect, reviewDialog, save, test } from './support/fixtures';

async function replaceText(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'YAML' }).press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

test('a YAML edit shows errors at their lines, and its review says what it replaces', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup();
  const [old] = await machinesOf(sandbox, group);
  await open('resources');
  await page.getByRole('button', { name: group.name }).click();
  const dialog = page.getByRole('dialog', { name: `MachineDeployment fleet/${group.name}` });
  await expect(dialog.getByRole('textbox', { name: 'YAML' })).toContainText('kind: MachineDeployment');

  const { apiVersion, kind, metadata, spec } = await getGroup(sandbox, group);
  const text = stringify({ apiVersion, kind, metadata: { ...metadata, managedFields: undefined }, spec });
  const lineOf = (part: string) => text.split('\n').findIndex((line) => line.startsWith(part)) + 1;

  await replaceText(page, text.replace('  replicas: 1', '  replicas: many'));
  await expect(
    dialog.getByText(`Line ${lineOf('  replicas:')}: spec.replicas: Must be a whole number.`),
  ).toBeVisible();
  await expect(dialog.getByRole('button', { name: 'Save' })).toBeDisabled();
  await replaceText(page, text.replace(`\n  name: ${group.name}`, '\n  name: default'));
  await expect(dialog.getByText(/names another object/)).toBeVisible();

  await replaceText(page, text.replace('\n  clusterName: production', '\n  clusterName: retired'));
  await save(page);
  await reviewDialog(page).getByRole('button', { name: 'Back' }).click();
  await expect(
    dialog.getByText(new RegExp(`Line ${lineOf('  clusterName:')}: .*spec.clusterName`)).first(),
  ).toBeVisible();

  await replaceText(page, text.replace(spec.template.spec.version, 'v1.34.2'));
  await expect(await save(page)).toContainText('Replaces 1 machine');
  await apply(page);
  await expect(dialog).toBeHidden();
  const [next] = await waitForReady(sandbox, group);
  expect(next?.spec.version).toBe('v1.34.2');
  expect(next?.metadata.uid).not.toBe(old?.metadata.uid);
});

test('a Machine without a cluster, an owner or a status costs nothing but a note', async ({
  page,
  open,
  sandbox,
}) => {
  const { management } = sandbox;
  const stray = await management.create(strayMachine(sandbox, 'stray-1'));
  const [machine] = await machinesOf(sandbox, 'default');
  const name = machine?.metadata.name ?? '';
  try {
    await open('resources');
    await choose(page.getByRole('main'), 'Kind', /^Machine$/);
    const rows = page.getByRole('table', { name: 'Objects' }).locator('tbody tr');
    await expect(rows.filter({ hasText: 'stray-1' })).toContainText('Its cluster retired is missing.');
    await expect(rows.filter({ hasText: /^default-.*Running/ })).toHaveCount(3);

    await page.getByRole('button', { name }).click();
    await page.getByRole('textbox', { name: 'YAML' }).getByText('labels:', { exact: true }).first().click();
    await page.keyboard.press('End');
    await page.keyboard.insertText('\n    rack: r7');
    await save(page);
    await apply(page);
    expect((await management.get(stray.apiVersion, 'Machine', name)).metadata.labels).toMatchObject({
      rack: 'r7',
    });
  } finally {
    await management.delete(stray.apiVersion, 'Machine', 'stray-1');
    await management.patch(stray.apiVersion, 'Machine', name, { metadata: { labels: { rack: null } } });
  }
});
