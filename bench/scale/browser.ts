import { chromium, type Page } from '@playwright/test';
import config from '@/playwright.config';
import { CLUSTER_PATH, type MeasuredConsole } from './benchmark';

/** Runs `work` in a browser with an empty cache. `open` takes a page of the big cluster. */
export async function withBrowser(
  app: MeasuredConsole,
  work: (page: Page, open: (path: string) => Promise<unknown>) => Promise<void>,
): Promise<void> {
  const browser = await chromium.launch({ ...config.use?.launchOptions, handleSIGTERM: false });
  try {
    const page = await browser.newPage({
      viewport: config.use?.viewport,
      reducedMotion: 'reduce',
      extraHTTPHeaders: app.credentials,
    });
    page.setDefaultTimeout(60_000);
    // tsx wraps named functions in this helper, also those that are sent to the page.
    await page.addInitScript('window.__name = (value) => value');
    await work(page, (path) => page.goto(`${app.url}${CLUSTER_PATH}/${path}`));
  } finally {
    await browser.close();
  }
}
