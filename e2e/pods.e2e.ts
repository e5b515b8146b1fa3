import { SIMULATE } from '@/sandbox/annotations';
import { machinesOf } from '@/testing/groups';
import { runPod } from '@/testing/pods';
import { choose, expect, test } from './support/fixtures';

test('the Pods tab filters on the server, follows the cluster and explains a failure', async ({
  page,
  open,
  sandbox,
}) => {
  const node = (await machinesOf(sandbox, 'infra'))[0]?.metadata.name ?? '';
  // The seeded Job's pod is gone if another test has removed its node.
  const done = (await runPod(sandbox.workload, node, { [SIMULATE.pod]: 'complete' })).metadata.name;
  await open('pods');
  const rows = page.getByRole('table', { name: 'Pods' }).locator('tbody tr');
  const main = page.getByRole('main');

  await test.step('filters narrow the list, and live in the address', async () => {
    await choose(main, 'QoS', 'Guaranteed');
    await choose(main, 'Namespace', 'shop');
    await expect(rows).toHaveText(
      Array(3).fill(/^payments-.*1\/1.*Running.*shop.*Deployment payments.*Guaranteed/),
    );
    await expect(page).toHaveURL(/qos=Guaranteed&namespace=shop/);
    await page.getByRole('searchbox', { name: 'Search pods' }).fill('no such pod');
    await page.getByRole('button', { name: 'Clear filters' }).click();
  });

  await test.step('the warning on the tab leads to the pods that are not Running', async () => {
    await page.getByRole('img', { name: /not Running/ }).click();
    await expect(rows.filter({ hasText: done })).toContainText('Completed');
    await expect(rows.filter({ hasText: 'Running' })).toHaveCount(0);
    await page.getByRole('button', { name: /In trouble/ }).click();
    await expect(rows.filter({ hasText: done })).toHaveCount(0);
    await expect(rows.filter({ hasText: 'train-model' })).toContainText('Pending');
  });

  const log = 'cannot open <b>config</b>';
  const { name } = (await runPod(sandbox.workload, node, { [SIMULATE.pod]: 'crash', [SIMULATE.log]: log }))
    .metadata;
  try {
    await choose(main, 'Node', node);
    await choose(main, 'Status', 'CrashLoopBackOff');
    await rows.filter({ hasText: name }).getByRole('button', { name: 'CrashLoopBackOff' }).click();
    const cause = page.getByRole('dialog', { name: `Pod default/${name}` });
    await expect(cause.getByRole('region', { name: 'Container app' })).toContainText(
      /Exit code1.*cannot open <b>config<\/b>/,
    );
    await expect(cause.getByRole('table', { name: 'Events' })).toContainText('BackOff');
    await cause.getByRole('button', { name: 'Close' }).click();
  } finally {
    for (const pod of [name, done]) await sandbox.workload.delete('v1', 'Pod', pod);
  }
  await expect(page.getByText('No pods match')).toBeVisible();
});
