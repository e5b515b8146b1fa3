import { test as base, expect, type BrowserContext, type Locator, type Page } from '@playwright/test';
import { createGroup, deleteGroup, waitForReady, type GroupOptions, type TestGroup } from '@/testing/groups';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { startConsole, type RunningConsole } from './console';

interface Fixtures {
  /** Opens a page below the sandbox's cluster, signed in: `open('groups')`. */
  open: (
    path: string,
    on?: { app?: RunningConsole; cluster?: { namespace: string; name: string } },
  ) => Promise<void>;
  /** A group of the test's own, with its machines ready, which goes when the test ends. */
  addGroup: (options?: GroupOptions) => Promise<TestGroup>;
  /** A console of the test's own, for other flags or another kubeconfig. */
  launch: typeof startConsole;
}

export const test = base.extend<
  Fixtures,
  { sandbox: TestSandbox; app: RunningConsole; tabs: BrowserContext }
>({
  // One context keeps the compiled scripts, which a new one would spend seconds on in every test.
  tabs: [
    async ({ browser }, provide) =>
      provide(await browser.newContext({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce' })),
    { scope: 'worker' },
  ],
  async context({ tabs }, provide) {
    await provide(tabs);
    await Promise.all(tabs.pages().map((page) => page.close()));
    await tabs.clearCookies();
  },
  sandbox: [async ({}, provide) => provide(await sharedSandbox()), { scope: 'worker', timeout: 240_000 }],
  app: [
    async ({ sandbox }, provide) => {
      const app = await startConsole({ kubeconfig: sandbox.kubeconfigs.management });
      await provide(app);
      await app.stop();
    },
    { scope: 'worker', timeout: 120_000 },
  ],

  // Every test also checks that no script failed and that the Content-Security-Policy blocked nothing.
  async page({ page }, provide) {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        errors.push(message.text());
    });
    await provide(page);
    expect(errors).toEqual([]);
  },

  async open({ page, app: shared, sandbox }, provide) {
    await provide(async (path, { app = shared, cluster = sandbox.cluster } = {}) => {
      const url = new URL(path, `${app.url}/clusters/${cluster.namespace}/${cluster.name}/`);
      url.searchParams.set('token', app.token);
      await page.goto(url.href);
    });
  },

  async addGroup({ sandbox }, provide) {
    const groups: TestGroup[] = [];
    await provide(async (options) => {
      const group = await createGroup(sandbox, options);
      groups.push(group);
      await waitForReady(sandbox, group);
      return group;
    });
    await Promise.all(groups.map((group) => deleteGroup(sandbox, group)));
  },

  async launch({}, provide) {
    const apps: RunningConsole[] = [];
    await provide(async (options) => {
      const app = await startConsole(options);
      apps.push(app);
      return app;
    });
    await Promise.all(apps.map((app) => app.stop()));
  },
});

export { expect };

export const groupRegion = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const reviewDialog = (page: Page) => page.getByRole('dialog', { name: 'Review changes' });

/** Opens Group Configuration, on the tab with this name if one is given. */
export async function configure(page: Page, group: string, tab?: string) {
  await groupRegion(page, group).getByRole('button', { name: 'Group Configuration' }).click();
  const dialog = page.getByRole('dialog', { name: 'Group Configuration' });
  await dialog.getByRole('tab', { name: tab ?? 'Cluster API' }).click();
  return dialog;
}

/** Presses Save and waits for the review. */
export async function save(page: Page) {
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(reviewDialog(page).locator('[aria-busy=false]')).toBeVisible();
  return reviewDialog(page);
}

/** Applies the open review, after giving every consent that takes a tick. */
export async function apply(page: Page) {
  await expect(reviewDialog(page).locator('[aria-busy=false]')).toBeVisible();
  const consents = reviewDialog(page).getByRole('group', { name: 'Consents' });
  for (const box of await consents.getByRole('checkbox').all()) await box.check();
  await reviewDialog(page).getByRole('button', { name: 'Apply' }).click();
  await expect(reviewDialog(page)).toBeHidden();
}

/** Picks an option of a drop-down. */
export async function choose(within: Locator, label: string, option: string | RegExp) {
  await within.getByRole('combobox', { name: label }).click();
  await within.page().getByRole('option', { name: option }).click();
}
