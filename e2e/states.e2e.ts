// Every page on a bad day, and for someone who may only read. `npm run test:day` runs it.
import type { Page } from '@playwright/test';
import type { Rule } from '@/testing/identities';
import { configure, expect, groupRegion, test as base } from './support/fixtures';

const cluster = { namespace: 'management', name: 'management' };

const test = base.extend<{
  pages: string[];
  openAs: (rules: Rule[]) => Promise<(path: string) => Promise<void>>;
}>({
  async pages({ sandbox }, provide) {
    const [node] = await sandbox.management.list('v1', 'Node');
    await provide([
      '/clusters',
      ...['groups', 'nodes', `nodes/${node.metadata.name}`, 'pods', 'templates', 'unidentified'],
      ...['node-config', 'node-config?pool=default', 'placement', 'placement?namespace=kube-system'],
      ...['resources', 'activity', 'capacity', 'groups/default'],
    ]);
  },
  // The management cluster manages itself, so one identity serves both sides.
  async openAs({ sandbox, launch, open }, provide) {
    await provide(async (rules) => {
      const { kubeconfig } = await sandbox.createIdentity({ rules });
      const app = await launch({
        kubeconfig,
        flags: ['--workload-context', 'management/management=sandbox'],
      });
      return (path) => open(path, { app, cluster });
    });
  },
});

const look = (page: Page, name: string) =>
  page.screenshot({ path: test.info().outputPath(`${name.replace(/\W+/g, '-')}.png`) });
const alerts = (page: Page) => page.getByRole('main').getByRole('alert');
const waiting = (page: Page) => page.getByRole('main').locator('.MuiSkeleton-root');

test.describe('every page', { tag: '@day' }, () => {
  test('shows that it loads, says why it fails, recovers on Retry, and keeps what it has', async ({
    page,
    open,
    pages,
  }) => {
    // It waits for each page to go stale.
    test.slow();
    let answer: 'late' | 'failing' | 'normal' = 'late';
    let release = () => {};
    let released: Promise<void>;
    await page.route(/\/api\/clusters/, async (route) => {
      if (answer === 'late') await released;
      await (answer === 'normal'
        ? route.continue()
        : route.fulfill({ status: 502, json: { error: 'The gateway is down.' } }));
    });
    for (const path of pages) {
      answer = 'late';
      released = new Promise((resolve) => (release = resolve));
      await open(path, { cluster });
      await expect(waiting(page).first(), path).toBeVisible();
      await look(page, `loading ${path}`);

      answer = 'failing';
      release();
      await expect(alerts(page).first(), path).toContainText('The gateway is down.');
      await expect(waiting(page), path).toHaveCount(0);
      await look(page, `failing ${path}`);

      answer = 'normal';
      await alerts(page).getByRole('button', { name: 'Retry' }).first().dispatchEvent('click');
      await expect(alerts(page).filter({ hasText: 'gateway' }), path).toHaveCount(0);
      await expect(waiting(page), path).toHaveCount(0);

      answer = 'failing';
      await expect(alerts(page).filter({ hasText: 'This is stale' }).first(), path).toBeVisible();
      await look(page, `stale ${path}`);
    }
  });

  test('names the right that is missing', async ({ page, pages, openAs }) => {
    const open = await openAs([]);
    for (const path of pages) {
      await open(path);
      await expect(alerts(page).first(), path).toContainText(/(list|get) \S+/);
      await expect(waiting(page), path).toHaveCount(0);
      await look(page, path);
    }
  });
});

test(
  "each step of a day's work tells a read-only user which right it takes",
  { tag: '@day' },
  async ({ page, sandbox, openAs }) => {
    const open = await openAs([{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }]);
    async function refuses(name: string, right: RegExp, within: Pick<Page, 'getByRole'> = page) {
      const button = within.getByRole('button', { name, exact: true }).first();
      await expect(button).toBeDisabled();
      await expect(button).toHaveAccessibleDescription(right);
      await look(page, name);
    }

    await open('groups');
    await expect(groupRegion(page, 'default')).toContainText('2/2 Ready');
    await refuses('Add Worker Node Group', /create machinedeployments/);
    for (const [group, right] of [
      ['default', /patch machinedeployments/],
      ['management-control-plane', /patch kubeadmcontrolplanes/],
    ] as const) {
      await open('groups');
      await refuses('Save', right, await configure(page, group));
    }
    const labelSelector = 'node-role.kubernetes.io/worker';
    const [node] = await sandbox.management.list('v1', 'Node', { labelSelector });
    await open(`nodes/${node.metadata.name}`);
    await refuses('Drain', /patch nodes/);
    await refuses('Replace', /delete machines/);
    await open('placement?namespace=capi-system&edit=capi-system');
    await refuses('Save', /patch/);
    await open('node-config?pool=default');
    await page.getByRole('button', { name: 'Edit configuration' }).click();
    await refuses('Save', /patch machinedeployments/);
    await open('templates');
    await refuses('Delete', /delete vspheremachinetemplates/);
  },
);
