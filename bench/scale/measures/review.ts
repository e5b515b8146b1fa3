/** The review of a change that replaces every machine of a group, asked for as an operator does. */
import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '../browser';
import { kubectl, warm, withConsole, type Rig } from '../rig';
import { groupName, GROUPS } from '../shape';
import { duration, median, ratio, repeat, spread, timed } from '../statistics';

export async function review(rig: Rig): Promise<void> {
  const reference = median(await repeat(5, () => kubectl(rig, 'get', 'nodes')));
  const machines = rig.nodes / GROUPS;
  await withConsole(rig, async (app) => {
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
        if ((await dialog.getByText(/still being listed/).count()) > 0)
          throw new Error('The review left out the pods.');
        await page.keyboard.press('Escape');
        await dialog.waitFor({ state: 'hidden' });
        // A server action sends nothing before it has its result.
        return request.timing().responseStart;
      });
      rig.report(
        `Review of replacing ${machines} machines`,
        `${spread(reviews)}, ${ratio(median(reviews), reference)} kubectl get nodes (${duration(reference)})`,
      );
      rig.report('Another request meanwhile', spread(meanwhile));
    });
  });
}
