import type { Page } from '@playwright/test';
import { deployApps } from '@/testing/apps';
import { getGroup, patchGroup, providerFault, waitForReady } from '@/testing/groups';
import { startTestSandbox, type TestSandbox } from '@/testing/sandbox';
import { hasUpstream, upstreamCrds } from '@/testing/upstream';
import { expectAccessible } from './support/accessibility';
import { startConsole, type RunningConsole } from './support/console';
import { apply, expect, reviewDialog, save, test } from './support/fixtures';
import { TOUR } from './support/tour';

/** Updated, Updating and Degraded, as a pool's row has them. */
const flags = (page: Page, pool: string) =>
  page
    .getByRole('table', { name: /^Pool/ })
    .getByRole('row')
    .filter({ has: page.getByText(pool, { exact: true }) })
    .first()
    .getByText(/^(True|False)$/);

test('on kubeadm maxPods goes to a new template, and the pool updates until its nodes report it', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup({ replicas: 2 });
  await patchGroup(sandbox, group, providerFault({ hold: 'provisioning' }));
  await open(`groups?dialog=configure&group=${group.name}`);
  await page.getByRole('dialog').getByRole('link', { name: 'Node Configuration' }).click();
  await expect(flags(page, group.name)).toHaveText(['True', 'False', 'False']);
  await page.getByRole('button', { name: 'Edit configuration' }).click();
  await page.getByLabel('maxPods').fill('100');
  await page.getByLabel('System reserve memory').fill('1 GB');
  await expect(page.getByRole('row', { name: 'With these settings' })).toContainText(/6\.9 GiB.*100$/);
  await page.getByRole('tab', { name: 'NTP and SSH' }).click();
  await page.getByLabel('NTP servers').fill('time.example.com bad_host');
  await expect(page.getByLabel('NTP servers')).toHaveAccessibleDescription(/bad_host is no host name/);
  await page.getByLabel('NTP servers').fill('time.example.com');
  await expect(await save(page)).toContainText('Replaces 2 machines');
  await apply(page);

  await expect(flags(page, group.name)).toHaveText(['False', 'True', 'False']);
  await patchGroup(sandbox, group, providerFault({}));
  await expect(flags(page, group.name)).toHaveText(['True', 'False', 'False']);
  const { name } = (await getGroup(sandbox, group)).spec.template.spec.bootstrap.configRef;
  expect(name).not.toBe(group.bootstrap.name);
  await expect(
    page.getByRole('table', { name: 'Nodes' }).getByRole('row', { name: `${name} ${name} 100 Done` }),
  ).toHaveCount(2);
  for (const { metadata } of await waitForReady(sandbox, group))
    expect((await sandbox.workload.get('v1', 'Node', metadata.name)).status.allocatable).toMatchObject({
      pods: '100',
      memory: '7068Mi',
    });
});

test.describe('with the Machine Config Operator', () => {
  const API = 'machineconfiguration.openshift.io/v1';
  const cluster = { namespace: '-', name: 'local' };
  let sandbox: TestSandbox;
  let app: RunningConsole;

  test.beforeAll(async () => {
    sandbox = await startTestSandbox({ scenario: 'openshift', clusters: 'management' });
    // The seeded pods only prefer the workers, and may all be elsewhere after a drain.
    const podSpec = { nodeSelector: { 'node-role.kubernetes.io/worker': '' } };
    await deployApps(sandbox.workload, 'site', [{ name: 'web', podSpec }]);
    app = await startConsole({ kubeconfig: sandbox.kubeconfigs.management });
  });
  test.afterAll(() => Promise.all([app?.stop(), sandbox?.stop()]));

  const maxPodsOfWorkers = async () =>
    (await sandbox.workload.list('v1', 'Node', { labelSelector: 'node-role.kubernetes.io/worker' })).map(
      ({ status }) => status.allocatable.pods,
    );

  test('axe finds no serious violation', { tag: '@axe' }, ({ page, open }) =>
    expectAccessible(page, TOUR.openshift, (path) => open(path, { app, cluster })),
  );

  test('a degraded node says why, and a MachineConfig opens without its secrets', async ({ page, open }) => {
    await open('node-config', { app, cluster });
    await expect(page.getByRole('table', { name: 'Components' }).getByRole('row')).toHaveText([
      /1\/1 Ready/,
      /4\/4 Ready/,
      /1\/1 Ready/,
    ]);
    await page.getByRole('link', { name: 'infra' }).click();
    await expect(page.getByRole('table', { name: 'Nodes' })).toContainText(
      'Degraded: unexpected on-disk state',
    );
    const answer = page.waitForResponse(/machine-configs\/00-worker/);
    await page.getByRole('link', { name: '00-worker' }).click();
    await page.getByRole('button', { name: '/etc/sysctl.d/inotify.conf' }).click();
    await expect(page.getByRole('dialog')).toContainText(
      /fs.inotify.max_user_watches = 65536[^]*systemd.unified_cgroup_hierarchy=1/,
    );
    expect(await (await answer).text()).not.toContain('c2FuZGJveA');
  });

  for (const crds of hasUpstream ? ['our', "upstream's"] : ['our']) {
    test(`on ${crds} CRDs a KubeletConfig waits for a paused pool, takes it through Updating, and is deleted`, async ({
      page,
      open,
    }) => {
      if (crds !== 'our') await sandbox.installCrd(...upstreamCrds('openshift'));
      await open('node-config?pool=worker', { app, cluster });
      await page.getByRole('button', { name: 'Pause' }).click();
      await apply(page);

      await page.getByRole('tab', { name: 'KubeletConfigs' }).click();
      await page.getByRole('button', { name: 'Create KubeletConfig' }).click();
      await page.getByLabel('Name', { exact: true }).fill('max-pods');
      await page.getByLabel('Pool selector').fill('size: large');
      await page.getByLabel('maxPods').fill('100');
      await expect(await save(page)).toContainText('The selector matches no pool');
      await reviewDialog(page).getByLabel('Label the pool worker with size=large').click();
      await expect(reviewDialog(page)).toContainText('The pool worker is paused');
      await apply(page);
      await expect(page.getByRole('row', { name: 'max-pods' })).toContainText(/worker.*Success/);
      expect((await sandbox.workload.get(API, 'KubeletConfig', 'max-pods')).spec).toEqual({
        machineConfigPoolSelector: { matchLabels: { size: 'large' } },
        kubeletConfig: { maxPods: 100 },
      });

      await open('node-config?pool=worker', { app, cluster });
      await expect(page.getByRole('group', { name: 'the differences' })).toContainText(
        /-maxPods: 250\s*\+maxPods: 100/,
      );
      await page.getByRole('button', { name: 'Resume' }).click();
      await expect(reviewDialog(page)).toContainText(/Drains and reboots 2 nodes of worker[^]*pods? moves?/);
      await apply(page);
      await expect(flags(page, 'worker')).toHaveText(['False', 'True', 'False']);
      await expect(flags(page, 'worker')).toHaveText(['True', 'False', 'False']);
      expect(await maxPodsOfWorkers()).toEqual(['100', '100']);

      await page.getByRole('tab', { name: 'KubeletConfigs' }).click();
      await page.getByRole('button', { name: 'Actions for max-pods' }).click();
      await page.getByRole('menuitem', { name: 'Delete' }).click();
      await apply(page);
      await expect.poll(maxPodsOfWorkers).toEqual(['250', '250']);
      await sandbox.workload.patch(API, 'MachineConfigPool', 'worker', {
        metadata: { labels: { size: null } },
      });
    });
  }
});
