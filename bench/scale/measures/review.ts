/** The review of a change that replaces every machine of a group, asked for as an operator does. */
import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '@/bench/scale/browser';
import { kubectl, warm, withConsole, type Benchmark } from '@/bench/scale/benchmark';
import { groupName, GROUPS } from '@/bench/scale/shape';
import { duration, median, ratio, repeat, size, spread, timed } from '@/bench/scale/statistics';

export async function review(benchmark: Benchmark): Promise<void> {
  const reference = median(await repeat(5, () => kubectl(benchmark, 'get', 'nodes')));
  const machines = benchmark.nodes / GROUPS;
  await withConsole(benchmark, async (app) => {
    await warm(app);
    await withBrowser(app, async (page, open) => {
      await open(`groups?dialog=configure&group=${groupName(1)}`);
      await page.getByRole('tab', { name: 'InfraMachineTemplate', exact: true }).click();
      await page.getByLabel(/^CPU/).first().fill('12');
      const dialog = page.getByRole('dialog', { name: 'Review changes' });
      const meanwhile: number[] = [];

      const reviews = await repeat(9, async () => {
        const sent = page.waitForRequest((request) => request.method() === 'POST');
        await page.getByRole('button', { name: 'Save' }).click();
        const request = await sent;
        let answered = false;
        void request.response().finally(() => (answered = true));
        for (; !answered; await sleep(20)) meanwhile.push(await timed(() => app.ask('freeze')));
        await dialog
          .getByText(new RegExp(`${machines} machines`))
          .first()
          .waitFor();
        if ((await dialog.getByText(/still being listed|too many different/).count()) > 0)
          throw new Error('The review left out the pods.');
        await page.keyboard.press('Escape');
        await dialog.waitFor({ state: 'hidden' });
        // A server action sends nothing before it has its result.
        return request.timing().responseStart;
      });
      benchmark.report(
        `Review of replacing ${machines} machines`,
        `${spread(reviews)}, ${ratio(median(reviews), reference)} kubectl get nodes (${duration(reference)})`,
      );
      benchmark.report('Another request meanwhile', spread(meanwhile));
      benchmark.report('Resident memory at its peak', size((await app.memory()).peak));
    });
  });
}
