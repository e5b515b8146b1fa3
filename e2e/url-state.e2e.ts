import type { Locator } from '@playwright/test';
import { choose, configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

/** As on a busy machine: each click is handled, but no timer and no background render runs between them. */
async function clickAtOnce(...targets: Locator[]) {
  const elements = await Promise.all(targets.map((target) => target.elementHandle()));
  await targets[0]?.page().evaluate(async (all) => {
    for (const element of all) {
      (element as HTMLElement).click();
      await Promise.resolve();
    }
  }, elements);
}

test('a filter that is ticked and cleared at once stays cleared', async ({ page, open }) => {
  await open('nodes');
  const nodes = page.getByRole('table', { name: 'Nodes' }).getByRole('link');
  await expect(nodes.first()).toBeVisible();
  const notReady = page.getByRole('checkbox', { name: 'NotReady' });
  await clickAtOnce(notReady, notReady, page.getByRole('checkbox', { name: 'Cordoned' }));
  await expect(page).toHaveURL(/nodes\?cordoned=true$/);
  await expect(notReady).not.toBeChecked();
  await expect(nodes).toHaveText(['legacy-worker-01']);
});

test('two quick clicks on a heading sort in descending order, and keep the search', async ({
  page,
  open,
}) => {
  await open('nodes');
  const table = page.getByRole('table', { name: 'Nodes' });
  await expect(table.getByRole('link').first()).toBeVisible();
  const heading = table.getByRole('button', { name: 'Node', exact: true });
  await page.getByRole('searchbox').pressSequentially('infra');
  await clickAtOnce(heading, heading);
  await expect(page).toHaveURL(/nodes\?q=infra&sort=-name$/);
  await expect(page.getByRole('searchbox')).toHaveValue('infra');
});

test('two groups that are opened at once both stay open', async ({ page, open }) => {
  await open('groups');
  const toggles = ['infra', 'default'].map((name) =>
    groupRegion(page, name).getByRole('button', { name, exact: true }),
  );
  await clickAtOnce(...toggles);
  await expect(page).toHaveURL((url) => url.searchParams.get('open') === 'infra,default');
  await page.reload();
  for (const toggle of toggles) await expect(toggle).toHaveAttribute('aria-expanded', 'true');
});

test('Back closes a dialog, and a filter makes no step for it', async ({ page, open }) => {
  await open('groups');
  await page.getByRole('tab', { name: 'InfraMachineTemplates' }).click();
  await page.getByRole('searchbox', { name: 'Search templates' }).fill('infra');
  await expect(page).toHaveURL(/templates\?q=infra$/);
  await page.getByRole('table', { name: 'Templates' }).getByRole('button', { name: /infra/ }).first().click();
  await expect(page).toHaveURL(/templates\?q=infra&view=/);
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('searchbox')).toHaveValue('infra');
  await page.goBack();
  await expect(page).toHaveURL(/groups$/);
});

test('Back closes a review, and then asks before it discards the form', async ({ page, open }) => {
  await open('nodes');
  await page.getByRole('link', { name: 'Node Management' }).click();
  const form = await configure(page, 'default', 'InfraMachineTemplate');
  const cpu = form.getByLabel('CPU').first();
  await cpu.fill('6');
  await save(page);
  const back = () => page.evaluate(() => history.back());
  await back();
  await expect(reviewDialog(page)).toBeHidden();
  await back();
  await page.getByRole('button', { name: 'Keep editing' }).click();
  await expect(cpu).toHaveValue('6');
  await back();
  await page.getByRole('button', { name: 'Discard' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page).toHaveURL(/groups$/);
});

test('Start from asks before it drops an edited template field, and only then', async ({ page, open }) => {
  await open('groups');
  await page.getByRole('button', { name: 'Add Worker Node Group' }).click();
  const form = page.getByRole('dialog', { name: 'Add Worker Node Group' });
  const cpu = form.getByLabel('CPU').first();
  await choose(form, 'Start from', 'infra');
  await expect(form.getByRole('combobox', { name: 'Start from' })).toHaveText('infra');
  await form.getByRole('tab', { name: 'InfraMachineTemplate' }).click();
  await cpu.fill('6');
  await choose(form, 'Start from', 'default');
  await page.getByRole('button', { name: 'Keep editing' }).click();
  await expect(cpu).toHaveValue('6');
  await choose(form, 'Start from', 'default');
  await page.getByRole('button', { name: 'Discard' }).click();
  await expect(cpu).toHaveValue('4');
});
