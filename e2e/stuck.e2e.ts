import type { Locator, Page } from '@playwright/test';
import { machineNames } from '@/testing/groups';
import { startTestSandbox, type TestSandbox } from '@/testing/sandbox';
import { expectAccessible } from './support/accessibility';
import { startConsole, type RunningConsole } from './support/console';
import { apply, expect, groupRegion, reviewDialog, test } from './support/fixtures';
import { TOUR } from './support/tour';

// Each incident is cured by at most one test, and no other test looks at it.
let sandbox: TestSandbox;
let app: RunningConsole;

test.beforeAll(async () => {
  test.setTimeout(240_000);
  sandbox = await startTestSandbox({ scenario: 'incidents' });
  app = await startConsole({ kubeconfig: sandbox.kubeconfigs.management });
});

test.afterAll(async () => {
  await app?.stop();
  await sandbox?.stop();
});

async function visit(page: Page, path: string) {
  const url = new URL(path, `${app.url}/clusters/fleet/production/`);
  url.searchParams.set('token', app.token);
  await page.goto(url.href);
}

const line = (within: Locator | Page, name: RegExp) => within.getByRole('button', { name });

test('axe finds no serious violation in a diagnosis', { tag: '@axe' }, ({ page }) =>
  expectAccessible(page, TOUR.incidents, (path) => visit(page, path)),
);

test('a provider error stalls a group that is 3 of 3 Ready, and each other incident has its line', async ({
  page,
}) => {
  const asked = new Set<string>();
  page.on('request', (request) => request.url().includes('/diagnoses') && asked.add(request.url()));
  await visit(page, 'groups');

  const web = groupRegion(page, 'web');
  await expect(web).toContainText('3/3 Ready');
  await expect(web.getByText('Stalled', { exact: true })).toBeVisible();
  await line(web, /The provider cannot create web-\S+: no host has 16Gi free · for 2 days/).click();
  await expect(web.getByRole('group', { name: /evidence of VSphereMachine/ })).toHaveText(
    'Ready=False (ProvisioningFailed): no host has 16Gi free',
  );

  const lines = {
    backup: /waits for pre-drain hook snapshot-disks · for 5\d min/,
    edge: /its node never joined · for 3\d min/,
    reports: /VSphereMachineTemplate production-reports-v2 does not exist/,
    legacy: /Preflight check KubeadmVersionSkew .* · for 5 h/,
    search: /Scaling up waits for the pause on MachineDeployment search .* · for 26 h/,
    cache: /Repair is suspended because 1 unhealthy exceeds the limit of 0/,
    ci: /autoscaler is at its maximum of 1 node, with 2 pods waiting/,
    spot: /autoscaler is backing off .* Nodes failed to register/,
  };
  for (const [group, name] of Object.entries(lines))
    await expect(line(groupRegion(page, group), name)).toBeVisible();
  await expect(groupRegion(page, 'cache').getByText(/Repair is suspended|is not Ready/)).toHaveCount(1);
  await expect(groupRegion(page, 'legacy')).not.toContainText('Behind the control plane');
  await expect(line(groupRegion(page, 'default'), /Why$/)).toHaveCount(0);
  expect(asked.size).toBe(1);

  const lab = groupRegion(page, 'lab');
  await line(lab, /the cause is not known · for 4\d min/).click();
  await expect(lab.getByRole('group', { name: /evidence of Machine/ })).toContainText(
    'Benchmarked: Condition not yet reported',
  );
  await expect(lab.getByRole('table', { name: 'Machine events', exact: true })).toContainText(
    'SuccessfulSetNodeRef',
  );
});

test('a drain names its machine, pod, budget and 40 minutes, and Delete pod lets it finish', async ({
  page,
}) => {
  const pod = await sandbox.workload.get('v1', 'Pod', 'db-0', 'shop');
  await visit(page, 'groups');
  const group = groupRegion(page, 'databases');
  const held = line(
    group,
    RegExp(`Drain of ${pod.spec.nodeName} is held by budget shop/db on pod shop/db-0 · for 4\\d min`),
  );
  await held.click();
  await expect(group).toContainText('needs 1 healthy pods and has 1 currently');
  const button = group.getByRole('button', { name: 'Delete pod' });
  await expect(button).toHaveAccessibleDescription(/shop\/db-0.*without asking any disruption budget/);

  await button.click();
  await expect(reviewDialog(page)).toContainText('Budget shop/db needs 1 healthy pod, and is left with 0.');
  await expect(reviewDialog(page).getByRole('button', { name: 'Apply' })).toBeDisabled();
  await apply(page);
  await expect.poll(() => machineNames(sandbox, 'databases')).not.toContain(pod.spec.nodeName);
  await expect(held).toBeHidden();
});

test('the other deletions finish after Delete pod, Skip drain and Skip volume wait', async ({ page }) => {
  await visit(page, 'groups');
  const cures = [
    ['queue', /held by finalizer queue.corp.example\/flush on pod default\/broker/, 'Delete pod', 'clean-up'],
    [
      'batch',
      /waits for pod default\/nightly-export to complete · for 3 h/,
      'Skip drain',
      'die with the machine',
    ],
    ['storage', /waits for volume \S+5f0c81d2 to detach/, 'Skip volume wait', 'Unwritten data is lost'],
  ] as const;
  for (const [name, cause, remedy, cost] of cures) {
    const group = groupRegion(page, name);
    await line(group, cause).click();
    await group.getByRole('button', { name: remedy }).click();
    await expect(reviewDialog(page)).toContainText(cost);
    await apply(page);
  }
  for (const [name] of cures) await expect.poll(() => machineNames(sandbox, name)).toEqual([]);
});

test('a node that is confirmed to be off is marked out of service from its page', async ({ page }) => {
  const { spec } = await sandbox.workload.get('v1', 'Pod', 'sessions');
  await visit(page, `nodes/${spec.nodeName}`);
  await line(page, /is not Ready: Kubelet stopped posting node status.* · for 3\d min/).click();
  await page.getByRole('button', { name: 'Mark out of service' }).click();
  await expect(reviewDialog(page).getByRole('checkbox').first()).toHaveAccessibleName(
    `I have confirmed that ${spec.nodeName} is powered off`,
  );
  await apply(page);
  expect((await sandbox.workload.get('v1', 'Node', spec.nodeName)).spec.taints).toContainEqual(
    expect.objectContaining({ key: 'node.kubernetes.io/out-of-service', effect: 'NoExecute' }),
  );
  await expect(page.getByText('It is marked out of service.')).toBeVisible();
});

test('a Pending pod shows what keeps it out of each group, empty ones too', async ({ page }) => {
  await visit(page, 'pods?q=train-model');
  await page.getByRole('table', { name: 'Pods' }).getByRole('button', { name: 'Pending' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('No node takes it: it needs the label accelerator=a100');
  const row = (group: string) =>
    dialog.getByRole('table', { name: 'Groups' }).getByRole('row', { name: RegExp(`^\\S+ ${group} `) });
  await expect(row('default')).toContainText('Needs the label accelerator=a100.');
  await expect(row('gpu')).toContainText('Does not tolerate nvidia.com/gpu=present:NoSchedule.');
});

test('Node Configuration does not call a stalled group Updated', async ({ page }) => {
  await visit(page, 'node-config');
  const updated = (name: string) =>
    page
      .getByRole('row', { name: new RegExp(`^${name} `) })
      .getByRole('cell')
      .nth(2);
  await expect(updated('legacy')).toHaveText('False');
  await expect(updated('infra')).toHaveText('True');
});
