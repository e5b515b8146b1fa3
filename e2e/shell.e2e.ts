import { machinesOf } from '@/testing/groups';
import { expectAccessible } from './support/accessibility';
import { expect, groupRegion, test } from './support/fixtures';
import { takeTour, TOUR } from './support/tour';

test(
  'axe finds no serious violation on any page or dialog, light or dark',
  { tag: '@axe' },
  async ({ page, open }) => {
    test.setTimeout(400_000);
    await expectAccessible(page, TOUR.default, open);
  },
);

test('Ctrl+K jumps to a page, a node, a group and a cluster by keyboard alone', async ({
  page,
  open,
  sandbox,
}) => {
  const jump = async (text: string, found: string) => {
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('dialog', { name: 'Jump to' }).getByRole('combobox')).toBeFocused();
    await page.keyboard.type(text);
    await expect(page.getByRole('option').first()).toHaveText(found);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog', { name: 'Jump to' })).toBeHidden();
  };
  const node = (await machinesOf(sandbox, 'default'))[0]?.status.nodeRef.name;
  await open('groups');
  await expect(groupRegion(page, 'infra')).toBeVisible();

  await jump(' PLACE', 'PlacementPage');
  await expect(page).toHaveURL(/production\/placement$/);
  await jump(node, `${node}Node`);
  await expect(page.getByRole('heading', { level: 1 })).toContainText(node);
  await jump('default', 'defaultGroup');
  await expect(groupRegion(page, 'Nodes').getByRole('link', { name: node })).toBeVisible();
  await jump('scale def', 'Scale defaultAction');
  await page.getByLabel('Replicas requested').press('Escape');
  await jump('management/man', 'management/managementCluster');
  await expect(page).toHaveURL(/management\/management\/groups$/);
  await jump(node, `${node}Node in fleet/production`);
  await expect(page).toHaveURL(new RegExp(`production/nodes/${node}$`));
  await jump('management-control', 'management-control-planeGroup in management/management');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('management-control-plane');
});

test(
  'tables are whole at 1,280 pixels, pages fit 1,024, and Clusters and Node Groups fit a phone',
  { tag: '@day' },
  async ({ page, open }) => {
    const overflow = async (width: number, selector: string) => {
      await page.setViewportSize({ width, height: 800 });
      const boxes = page.locator(selector);
      return boxes.evaluateAll((all) => Math.max(0, ...all.map((box) => box.scrollWidth - box.clientWidth)));
    };
    const pages = TOUR.default.filter(
      ([, path, ...steps]) => path && !path.includes('serve') && steps.length === 0,
    );
    await takeTour(page, pages, open, async (name) => {
      expect.soft(await overflow(1280, 'div:has(> table)'), name).toBe(0);
      expect.soft(await overflow(1024, 'html'), name).toBe(0);
      if (['clusters', 'groups'].includes(name)) expect.soft(await overflow(390, 'html'), name).toBe(0);
    });
  },
);
