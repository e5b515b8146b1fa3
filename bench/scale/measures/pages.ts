/** What each page costs the browser. */
import type { Page } from '@playwright/test';
import { withBrowser } from '@/bench/scale/browser';
import { warm, withConsole, type Benchmark } from '@/bench/scale/benchmark';
import { groupName } from '@/bench/scale/shape';
import { duration, size } from '@/bench/scale/statistics';

const PAGES = [
  { name: 'Node Groups', path: 'groups' },
  { name: 'Node Groups with one open', path: `groups?open=${groupName(0)}` },
  { name: 'Nodes', path: 'nodes', search: 'pool-1' },
  { name: 'Pods', path: 'pods', search: 'checkout' },
];

/** Runs in the page. Each address counts once, because live data is asked for again and again. */
function measurePageSize(): { scripts: number; data: number; elements: number } {
  const entries = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const sum = (pattern: RegExp, figure: 'encodedBodySize' | 'decodedBodySize'): number => {
    const sizes = new Map(entries.map((entry) => [entry.name, entry[figure]]));
    return [...sizes].reduce((total, [name, bytes]) => total + (pattern.test(name) ? bytes : 0), 0);
  };
  return {
    scripts: sum(/\.js(\?|$)/, 'encodedBodySize'),
    data: sum(/\/api\//, 'decodedBodySize'),
    elements: document.querySelectorAll('body *').length,
  };
}

/** Browsers report no task below 50 ms. */
async function longestTask(page: Page, search: string | undefined): Promise<number> {
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) =>
      durations.push(...list.getEntries().map((task) => task.duration)),
    ).observe({ type: 'longtask' });
    return durations;
  });
  await page.mouse.move(800, 600);
  for (const step of [400, 800, 1_600, -2_800]) {
    await page.mouse.wheel(0, step);
    await page.waitForTimeout(200);
  }
  if (search) {
    await page.getByLabel(/^Search/).pressSequentially(search, { delay: 120 });
    await page.waitForURL(new RegExp(`q=${search}`));
  }
  await page.waitForTimeout(1_500);
  return Math.max(0, ...(await tasks.jsonValue()));
}

export function pages(benchmark: Benchmark): Promise<void> {
  return withConsole(benchmark, async (app) => {
    await warm(app);
    for (const { name, path, search } of PAGES) {
      await withBrowser(app, async (page, open) => {
        await open(path);
        await page
          .getByText(/pool-\d/)
          .first()
          .waitFor();
        await page.waitForTimeout(3_000);
        const { scripts, data, elements } = await page.evaluate(measurePageSize);
        const task = await longestTask(page, search);
        benchmark.report(
          `Page ${name}`,
          `${size(scripts)} JavaScript, ${size(data)} data, ${elements} elements, longest task ${task ? duration(task) : 'under 50 ms'}`,
        );
      });
    }
  });
}
