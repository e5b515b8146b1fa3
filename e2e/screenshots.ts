// `npm run screenshots` makes the manual's pictures. With a folder, it puts every stop of the tour there, light and dark.
import path from 'node:path';
import { chromium } from '@playwright/test';
import config from '@/playwright.config';
import { startTestSandbox } from '@/testing/sandbox';
import { ROOT, startConsole } from './support/console';
import { takeTour, TOUR } from './support/tour';

const IN_THE_MANUAL = ['groups', 'review', 'stuck', 'review-of-volumes'];
const folder = process.argv[2];
const browser = await chromium.launch(config.use?.launchOptions);

for (const scenario of Object.keys(TOUR) as (keyof typeof TOUR)[]) {
  const stops = folder
    ? TOUR[scenario]
    : TOUR[scenario].slice(0, TOUR[scenario].findLastIndex(([name]) => IN_THE_MANUAL.includes(name)) + 1);
  if (stops.length === 0) continue;
  const sandbox = await startTestSandbox({ scenario });
  const app = await startConsole({ kubeconfig: sandbox.kubeconfigs.management });
  const page = await browser.newPage({ viewport: { width: 1360, height: 780 }, reducedMotion: 'reduce' });
  await page.goto(app.link);
  const open = async (to: string) =>
    void (await page.goto(new URL(to, `${app.url}/clusters/fleet/production/`).href));
  const shoot = async (file: string, colorScheme: 'light' | 'dark') => {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(700);
    await page.screenshot({ path: file, animations: 'disabled' });
    console.log(file);
  };

  await takeTour(page, stops, open, async (name) => {
    if (folder)
      for (const scheme of ['dark', 'light'] as const)
        await shoot(path.join(folder, `${name}-${scheme}.png`), scheme);
    else if (IN_THE_MANUAL.includes(name))
      await shoot(path.join(ROOT, 'docs/images', `${name}.png`), 'light');
  });
  await page.close();
  await app.stop();
  await sandbox.stop();
}
await browser.close();
