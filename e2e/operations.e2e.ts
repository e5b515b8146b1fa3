import { IMAGE } from '@/sandbox/seed/templates';
import { AdminClient } from '@/testing/admin-client';
import { startTestSandbox } from '@/testing/sandbox';
import { startConsole } from './support/console';
import { choose, expect, groupRegion, test } from './support/fixtures';

const CORE = 'cluster.x-k8s.io/v1beta2';
const OLDER_IMAGE = IMAGE.replace('2404', '2204') + '-r2';
const LONG = { timeout: 240_000 };

let sandbox, app;
test.beforeAll(async () => {
  test.setTimeout(600_000);
  sandbox = await startTestSandbox({ scenario: 'fleet' });
  app = await startConsole({ kubeconfig: sandbox.kubeconfigs.management });
});
test.afterAll(async () => {
  await app?.stop();
  await sandbox?.stop();
});
test.beforeEach(() => test.slow());

const at = (name) => ({ app, cluster: { namespace: name, name } });
const list = (kind, namespace, apiVersion = CORE) => sandbox.management.list(apiVersion, kind, { namespace });
const imagesIn = async (namespace) =>
  (await list('VSphereMachine', namespace, `infrastructure.${CORE}`)).map(({ spec }) => spec.template);
const status = (page) => page.getByRole('main').getByRole('status').first();
const button = (within, name) => within.getByRole('button', { name, exact: true });

/** Gives every consent of the open review, and presses its main button. */
async function go(page, label, says) {
  const review = page.getByRole('dialog', { name: 'Review operation' });
  await expect(review.locator('[aria-busy=false]')).toBeVisible();
  for (const words of says) await expect(review).toContainText(words);
  for (const box of await review.getByRole('checkbox').all()) await box.check();
  for (const field of await review.getByLabel(/^Type /).all()) await field.fill('default');
  await button(review, label).click();
  await expect(review).toBeHidden();
}

async function replaceImage(page, open, selector, canary, from, to) {
  await open('/operations', at('staging'));
  await button(page, 'Replace image').click();
  const form = page.getByRole('dialog', { name: 'Replace image' });
  await form.getByLabel('Label selector').fill(selector);
  await form.getByRole('button', { name: /that match/ }).click();
  await form.getByLabel(`${canary}/${canary} is a canary`).check();
  await form.getByLabel(`In place of ${from}`, { exact: true }).fill(to);
  await form.getByLabel('Clusters at once').click();
  await button(form, 'Review').click();
}

test('a broken image halts at the canary with no other cluster touched, and is rolled back', async ({
  page,
  open,
}) => {
  // The sandbox's machines join within seconds.
  const annotations = { 'nodedeck.dev/rollout': JSON.stringify({ version: 1, progressDeadlineSeconds: 10 }) };
  const [plane] = await list('KubeadmControlPlane', 'edge-east', `controlplane.${CORE}`);
  await sandbox.management.patch(
    plane.apiVersion,
    plane.kind,
    plane.metadata.name,
    { metadata: { annotations } },
    { namespace: 'edge-east' },
  );
  const untouched = async () =>
    (
      await Promise.all([
        list('MachineDeployment', 'edge-west'),
        list('KubeadmControlPlane', 'edge-west', `controlplane.${CORE}`),
        list('MachineDeployment', 'edge-east'),
      ])
    )
      .flat()
      .map(({ spec }) => spec);
  const before = await untouched();

  await replaceImage(page, open, 'tier=edge', 'edge-east', OLDER_IMAGE, `${OLDER_IMAGE}-broken`);
  await go(page, 'Start', ['4 steps in 2 clusters. 6 machines are replaced', 'has not seen']);
  await expect(status(page)).toHaveText('Halted', LONG);
  await expect(page.getByRole('main').getByRole('alert').first()).toContainText(
    'has stopped making progress',
  );
  expect(await untouched()).toEqual(before);

  await sandbox.management.patch(
    plane.apiVersion,
    plane.kind,
    plane.metadata.name,
    { metadata: { annotations: { 'nodedeck.dev/rollout': null } } },
    { namespace: 'edge-east' },
  );
  await button(page, 'Roll back').click();
  await go(page, 'Roll back', ['1 step in 1 cluster']);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Roll back');
  await expect(status(page)).toHaveText('Succeeded', LONG);
  expect(await imagesIn('edge-east')).toEqual(Array(3).fill(OLDER_IMAGE));
});

test('the groups of a cluster are planned in the order that the form shows', async ({ page, open }) => {
  await open('/operations', at('staging'));
  await button(page, 'Upgrade clusters').click();
  // The first of these has no group infra.
  for (const name of ['edge-east/edge-east', 'fleet/production'])
    await page.getByLabel(`Choose ${name}`).check();
  await page.getByLabel('Upgrade to').fill('1.35.1');
  const shown = page.getByRole('list', { name: 'Order in a cluster' });
  const review = page.getByRole('dialog', { name: 'Review operation' });
  const asFourthStep = (name) => new RegExp(`Take ${name} to v1.35.1\\s*fleet/production · Step 4`);

  await expect(shown).toContainText('2. infra');
  await button(page, 'Review').click();
  await expect(review).toContainText(asFourthStep('infra'));
  await button(review, 'Back').click();
  await button(page, 'Move default earlier').click();
  await button(page, 'Review').click();
  await expect(review).toContainText(asFourthStep('default'));
});

test('a new image goes to the canary, and then to the next wave', async ({ page, open }) => {
  await replaceImage(page, open, 'region=west', 'edge-west', IMAGE, `${IMAGE}-r3`);
  await button(page, 'Back').click();
  await page.getByLabel(`In place of ${OLDER_IMAGE}`).fill(`${IMAGE}-r3`);
  await page.getByLabel('Clusters at once').click();
  await button(page, 'Review').click();
  await go(page, 'Start', ['4 steps in 2 clusters']);
  await expect(page.getByRole('region', { name: 'Wave 1: canaries' })).toContainText('edge-west/edge-west');
  await expect(status(page)).toHaveText('Succeeded', LONG);
  for (const name of ['edge-west', 'analytics'])
    expect(await imagesIn(name)).toEqual(Array(3).fill(`${IMAGE}-r3`));
  const made = async (name) =>
    (await list('Machine', name)).map(({ metadata }) => metadata.creationTimestamp).sort();
  expect((await made('edge-west')).at(-1) < (await made('analytics'))[0]).toBe(true);
});

test('a budget that closes after the approval halts an upgrade before its next step, and Resume ends it', async ({
  page,
  open,
}) => {
  const workload = new AdminClient(sandbox.kubeconfigs.staging);
  const selector = { matchLabels: { app: 'ledger' } };
  const spec = {
    replicas: 1,
    selector,
    template: {
      metadata: { labels: selector.matchLabels },
      spec: { containers: [{ name: 'app', image: 'app:1' }] },
    },
  };
  await workload.create({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'ledger' }, spec });

  await open('groups', at('staging'));
  await button(page, 'Upgrade cluster').click();
  await page.getByLabel('Upgrade to').fill(' 1.35.1');
  await expect(page.getByLabel('Image of default for v1.35.1')).toHaveValue('ubuntu-2404-kube-v1.35.1');
  await button(page, 'Review').click();
  await go(page, 'Start', [
    '2 steps in 1 cluster',
    'The control plane is healthy',
    'an API that v1.35.1 removes',
  ]);
  await workload.create({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'ledger' },
    spec: { selector, maxUnavailable: 0 },
  });

  await expect(status(page)).toHaveText('Halted', LONG);
  await expect(page.getByRole('main').getByRole('alert').first()).toContainText(
    /not approved.*default\/ledger/,
  );
  const versions = async () =>
    (await list('Machine', 'staging')).map((machine) => machine.spec.version).sort();
  expect(await versions()).toEqual(['v1.34.3', 'v1.34.3', 'v1.35.1']);
  expect((await list('MachineDeployment', 'staging'))[0].spec.template.spec.version).toBe('v1.34.3');

  await open('groups', at('staging'));
  await expect(page.getByRole('note').first()).toContainText('Upgrade to v1.35.1, which has halted');
  await groupRegion(page, 'default').getByRole('link', { name: 'In an operation' }).click();
  await workload.delete('policy/v1', 'PodDisruptionBudget', 'ledger');
  await button(page, 'Resume').click();
  await go(page, 'Resume', ['1 step in 1 cluster']);
  await expect(status(page)).toHaveText('Succeeded', LONG);
  expect(await versions()).toEqual(Array(3).fill('v1.35.1'));
});

test('a group is moved to a new one, and deleted after a last approval', async ({ page, open }) => {
  await open('groups', at('edge-east'));
  async function openForm() {
    await button(page, 'Actions for default').click();
    await page.getByRole('menuitem', { name: 'Move to a new group' }).click();
    await expect(page.getByLabel('Name', { exact: true })).toBeVisible();
  }
  // What the form brings with it is no edit, so only a typed name is worth a question.
  await openForm();
  await button(page, 'Cancel').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await openForm();
  await page.getByLabel('Name', { exact: true }).fill('larger');
  await button(page, 'Cancel').click();
  await button(page, 'Keep editing').click();
  await expect(page.getByText('It must not be newer than the control plane.')).toBeVisible();
  await page.getByRole('tab', { name: 'InfraMachineTemplate' }).click();
  await page.getByLabel(/^CPU/).first().fill('4');
  await button(page, 'Next').click();
  await page.getByLabel('Nodes in a batch').fill('2');
  await choose(page.getByRole('dialog'), 'Approval', 'Only now');
  await button(page, 'Review').click();
  await go(page, 'Start', ['4 steps in 1 cluster', 'Adds 2 machines', 'pods on larger']);

  await expect(status(page)).toHaveText('Waiting for an approval', LONG);
  const names = async () =>
    (await list('MachineDeployment', 'edge-east')).map(({ metadata }) => metadata.name);
  expect(await names()).toEqual(['default', 'larger']);
  await button(page, 'Approve').click();
  await go(page, 'Approve', ['Delete default']);
  await expect(status(page)).toHaveText('Succeeded', LONG);
  expect(await names()).toEqual(['larger']);

  const answer = await page.request.get(`${app.url}/api/operations`);
  expect((await answer.json()).items[0]).toMatchObject({
    type: 'move-group',
    phase: 'succeeded',
    steps: { length: 4 },
  });

  await page.goBack();
  await expect(page).toHaveURL(/groups$/);
  await expect(groupRegion(page, 'larger')).toContainText('2/2 Ready');
  await expect(groupRegion(page, 'larger').getByRole('img', { name: 'Inherits from default' })).toHaveCount(
    0,
  );
});
