import type { Locator, Page } from '@playwright/test';
import { PLACEMENT_KEY } from '@/lib/features/placement/stored';
import { SIMULATE } from '@/sandbox/annotations';
import { mergeInto } from '@/sandbox/kube/json';
import { createEnvironment, labelWorkers, type Environment } from '@/testing/placement';
import { affinityOf, has, is, manifestOf, podSpecOf, PREFERRED, termsOf } from '@/testing/placement-rules';
import { apply, choose, expect, reviewDialog, save, test as base } from './support/fixtures';

const test = base.extend<{ env: Environment; nodes: Awaited<ReturnType<typeof labelWorkers>> }>({
  async env({ sandbox }, provide) {
    const environment = await createEnvironment(sandbox.workload.kubeconfig);
    await provide(environment);
    await environment.remove();
  },
  async nodes({ sandbox }, provide) {
    const nodes = await labelWorkers(sandbox);
    await provide(nodes);
    await nodes.unlabel();
  },
});

const [shop, ssd] = [is('tier', 'shop'), is('disk', 'ssd')];
const editor = (page: Page) => page.getByRole('dialog', { name: /^Terms of/ });
const resolved = (page: Page) => editor(page).getByRole('region', { name: 'Resolved terms' });
const term = (page: Page, name: string) => editor(page).getByRole('group', { name });
const row = (page: Page, name: string) =>
  page.getByRole('row').filter({ has: page.getByRole('cell', { name, exact: true }) });
const press = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true }).click();
const field = (within: Locator, name: string) => within.getByRole('combobox', { name }).last();

async function pick(within: Locator, name: string, typed: string, option: string) {
  await field(within, name).fill(typed);
  await within.page().getByRole('option', { name: option, exact: true }).click();
}

test("a namespace's terms are built from the real nodes, and the pods move", async ({
  page,
  open,
  env,
  nodes,
}) => {
  await env.add('Deployment', 'web', affinityOf([ssd]));
  await open('placement');
  await expect(page.getByRole('note')).toContainText(/Nothing enforces.*nodedeck placement render/);
  await press(row(page, env.namespace), 'Edit terms');

  await press(page, 'Add required term');
  await press(page, 'Save');
  const first = term(page, 'Required term 1');
  await expect(first).toContainText('scheduling.nodeAffinity.required.0: This term has no expression');
  await pick(first, 'Key', 'ti', 'tier');
  await pick(first, 'Values', 's', 'shop');
  await expect(first).toContainText(/2 of \d+ nodes match/);
  await press(first, 'Add expression');
  await field(first, 'Key').fill('spot');
  await choose(first.getByRole('group', { name: 'Expression 2' }), 'Operator', 'DoesNotExist');

  await press(page, 'Add preferred term');
  const preferred = term(page, 'Preferred term 1');
  await field(preferred, 'Key').fill('disk=hdd');
  await preferred.getByLabel('Weight').fill('101');
  await expect(preferred).toContainText('Give a whole number from 1 to 100');
  await preferred.getByLabel('Weight').fill('20');
  await expect(resolved(page)).toContainText(
    /web tier=shop and !spot and disk=ssd.*prefers disk=hdd \(weight 20\)1 of/,
  );

  await expect(await save(page)).toContainText('Deployment web restarts');
  await apply(page);
  await expect.poll(() => env.nodesOf('web')).toEqual([nodes.shopSsd]);
  await expect(row(page, 'web')).toContainText(/In sync.*1 of 1 ready/);
  expect(podSpecOf(await env.get('web')).affinity.nodeAffinity[PREFERRED]).toEqual([
    { weight: 20, preference: { matchExpressions: [is('disk', 'hdd')] } },
  ]);

  await env.addIdle('new');
  await expect(row(page, 'new')).toContainText('Out of sync');
  await press(row(page, 'new'), 'Sync');
  await apply(page);
  await expect(row(page, 'new')).toContainText('In sync');
  expect(termsOf(await env.get('new'))).toEqual([[shop, { key: 'spot', operator: 'DoesNotExist' }]]);
});

test('removing the first term leaves exactly the other two', async ({ page, open, env }) => {
  const { spec } = await env.addIdle('web', affinityOf([is('zone', 'a')], [ssd], [has('gpu')]));
  await open(`placement?namespace=${env.namespace}`);
  await press(row(page, 'web'), 'Edit terms');
  await press(page, 'Remove required term 1');
  await expect(editor(page).getByRole('combobox', { name: 'Key' })).toHaveCount(2);
  await expect(field(term(page, 'Required term 1'), 'Key')).toHaveValue('disk');
  await expect(field(term(page, 'Required term 1'), 'Values')).toHaveValue('ssd');
  await expect(field(term(page, 'Required term 2'), 'Key')).toHaveValue('gpu');
  await save(page);
  await apply(page);

  await expect(row(page, 'web').getByRole('cell', { name: 'disk=ssd or gpu', exact: true })).toHaveCount(2);
  const { template } = spec;
  expect((await env.get('web')).spec.template).toEqual({
    ...template,
    spec: { ...template.spec, ...affinityOf([ssd], [has('gpu')]) },
  });
});

test('Roll back is offered as soon as a pod is Pending, and not for a crash', async ({ page, open, env }) => {
  const crashing = { template: { metadata: { annotations: { [SIMULATE.pod]: 'crash' } } } };
  await env.client.create(
    mergeInto(manifestOf('Deployment', 'api'), { spec: { ...crashing, progressDeadlineSeconds: 1 } }),
  );
  await env.add('Deployment', 'web', { nodeSelector: { disk: 'tape' } });
  await open(`placement?namespace=${env.namespace}`);
  const [web, api] = ['web', 'api'].map((name) => page.getByRole('region', { name: `Deployment ${name}` }));
  await expect(web).toContainText('waits for a node');
  await expect(web.getByRole('button', { name: 'Roll back' })).toBeVisible();
  await expect(api).toContainText('All its pods have a node');
  await expect(api.getByRole('button', { name: 'Roll back' })).toBeHidden();
});

test('a pod that a term keeps out is explained, fails, and is rolled back', async ({
  page,
  open,
  env,
  nodes,
}) => {
  await env.add('Deployment', 'web', { nodeSelector: { disk: 'hdd' } }, { progressDeadlineSeconds: 1 });
  await open(`placement?edit=${env.namespace}/Deployment/web`);
  await press(page, 'Pin to group');
  await page
    .getByRole('menuitem', { name: /control-plane/ })
    .first()
    .click();
  await press(page, 'Convert nodeSelector');
  await expect(resolved(page)).toContainText(/control-plane and disk=hdd0 of/);
  await expect(await save(page)).toContainText('No node matches');
  await apply(page);
  expect(podSpecOf(await env.get('web'))).toMatchObject({
    tolerations: [{ key: 'node-role.kubernetes.io/control-plane' }],
  });
  expect(podSpecOf(await env.get('web')).nodeSelector).toBeUndefined();

  const stuck = page.getByRole('region', { name: 'Deployment web' });
  await expect(stuck).toContainText('control-plane and disk=hdd, from the workload');
  await expect(stuck).toContainText("didn't match Pod's node affinity");
  await expect(row(page, 'web')).toContainText('Failed');
  await press(stuck, 'Roll back');
  await apply(page);
  await expect(stuck).toBeHidden();
  expect(podSpecOf(await env.get('web')).affinity).toBeUndefined();
  await expect.poll(() => env.nodesOf('web')).toEqual([nodes.shopHdd]);
});

test('on -/local, a stored empty term is flagged, JSON is read, and a contradiction is cured', async ({
  page,
  open,
  sandbox,
}) => {
  const env = await createEnvironment(sandbox.kubeconfigs.management);
  try {
    const required = [{ labelSelector: {} }, { labelSelector: { matchLabels: { tier: 'shop' } } }];
    const annotations = {
      [PLACEMENT_KEY]: JSON.stringify({ version: 1, scheduling: { nodeAffinity: { required } } }),
    };
    await env.client.patch('v1', 'Namespace', env.namespace, { metadata: { annotations } });
    await env.addIdle('job');
    await open(`placement?namespace=${env.namespace}&edit=${env.namespace}`, {
      cluster: { namespace: '-', name: 'local' },
    });
    await expect(term(page, 'Required term 1')).toContainText('Its empty selector allows every node');
    await expect(page.getByRole('button', { name: 'Pin to group' })).toBeDisabled();
    await press(page, 'Cancel');

    await press(row(page, 'job'), 'Edit terms');
    await page.getByRole('tab', { name: 'JSON' }).click();
    const json = page.getByRole('textbox', { name: 'Terms as JSON' });
    await expect(json).toContainText('"nodeAffinity"');
    await json.fill('{ "nodeSelektor": "tier=batch" }');
    await expect(editor(page)).toContainText('does not read "nodeSelektor"');
    await json.fill('{ "nodeSelector": "tier=batch" }');
    await page.getByRole('tab', { name: 'Form' }).click();
    await expect(field(term(page, 'Required term 1'), 'Values')).toHaveValue('batch');

    const review = await save(page);
    await expect(review).toContainText("tier=shop and the workload's tier=batch contradict each other");
    await review.getByRole('checkbox', { name: "Replace the namespace's terms" }).click();
    await expect(review).not.toContainText('contradict');
    await expect(review.getByRole('button', { name: 'Apply' })).toBeEnabled();
    await press(review, 'Apply');
    await expect(reviewDialog(page)).toBeHidden();
    expect(termsOf(await env.get('job'))).toEqual([[is('tier', 'batch')]]);
    await press(row(page, 'job'), 'Edit terms');
    await expect(page.getByRole('checkbox', { name: "Replace the namespace's terms" })).toBeChecked();
  } finally {
    await env.remove();
  }
});
