import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { stringify } from 'yaml';
import { chartObjects } from '@/compatibility/chart';
import { findExecutable } from '@/sandbox/binaries/programs';
import { freePort } from '@/sandbox/host/ports';
import {
  currentTemplate,
  getGroup,
  machineNames,
  patchGroup,
  providerFault,
  VSPHERE_SPEC,
  waitForReady,
} from '@/testing/groups';
import { apply, configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

test("a group's page tells of a scaling, a replacement and a stall, and so do Clusters and the metrics", async ({
  page,
  open,
  launch,
  sandbox,
  addGroup,
}) => {
  const annotations = { 'nodedeck.dev/rollout': JSON.stringify({ version: 1, progressDeadlineSeconds: 5 }) };
  const group = await addGroup();
  const [original] = await machineNames(sandbox, group);
  const port = await freePort();
  const app = await launch({
    kubeconfig: sandbox.kubeconfigs.management,
    flags: ['--timeline', '--metrics-port', `${port}`],
  });
  const timeline = groupRegion(page, 'Timeline');
  await open('groups', { app });
  await groupRegion(page, group.name).getByRole('link', { name: group.name }).click();
  await expect(timeline).toContainText('began to record');

  await groupRegion(page, 'Nodes').getByRole('link', { name: original }).click();
  await page.getByRole('button', { name: 'Replace', exact: true }).click();
  await apply(page);
  await expect(page.getByRole('main')).toContainText(
    `This machine is goneThe machine ${original} was removed by admin.`,
  );
  const [{ metadata }] = await waitForReady(sandbox, group);
  await expect(page.getByRole('main')).toContainText(`Its successor is ${metadata.name}`);
  await page.getByRole('link', { name: group.name, exact: true }).click();

  await patchGroup(sandbox, group, {
    metadata: { annotations },
    ...providerFault({ error: 'no host has room' }),
  });
  await page.getByRole('button', { name: 'Scale' }).click();
  await page.getByLabel('Replicas requested').fill(' 2 ');
  await save(page);
  await apply(page);
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(2);
  await expect(timeline).toContainText(/The group stalled\. .*no host has room/);
  await expect(timeline).toContainText('Replicas requested went from 1 to 2');
  await expect(page.getByRole('figure')).toContainText(/Nodes were missing for .* dotted line/);

  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  const labels = `cluster="fleet/production",group="${group.name}"`;
  for (const line of [`ready{${labels}} 1`, `desired{${labels}} 2`, `outdated{${labels}} 0`])
    expect(metrics).toContain(`nodedeck_group_${line}`);
  expect(metrics).toMatch(new RegExp(`nodedeck_group_stalled{${labels},cause="provider[a-z-]*"} 1`));
  await open('/clusters', { app });
  await expect(page.getByRole('row').nth(1)).toContainText(
    new RegExp(`${group.name} is stalled: .*no host has room`),
  );
});

test('Capacity names what a loss strands, and a saving opens its review', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const spec = { ...VSPHERE_SPEC, numCPUs: 8, memoryMiB: 4096 };
  const group = await addGroup({ replicas: 2, template: { spec } });
  const [node] = await machineNames(sandbox, group);
  const { workload } = sandbox;
  const labels = { app: group.name };
  const podSpec = {
    nodeSelector: { 'kubernetes.io/hostname': node },
    containers: [{ name: 'app', image: 'app:1' }],
  };
  await workload.create({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: group.name },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec } },
  });
  try {
    await open('capacity');
    await expect(page.getByRole('group', { name: 'CPU that pods request' })).toContainText(/\d+% /);
    const failure = page.getByRole('table', { name: 'Failures' }).getByRole('row', { name: `Node ${node}` });
    await expect(failure).toContainText(
      `default/${group.name} is down. It needs the label kubernetes.io/hostname=${node}`,
    );
    await expect(
      page.getByRole('table', { name: 'Sizes' }).getByRole('row', { name: group.name }),
    ).toContainText('No count of this size');
  } finally {
    await workload.delete('apps/v1', 'Deployment', group.name);
  }
  await page.getByRole('button', { name: new RegExp(`Review 0 × .* for ${group.name}`) }).click();
  await expect(reviewDialog(page)).toContainText('Removes 2 machines');
  await apply(page);
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(0);
  expect((await currentTemplate(sandbox, group)).spec.template.spec).toEqual(spec);
});

test('a template with a known error focuses its field, and opens no review', async ({ page, open }) => {
  await open('groups');
  const dialog = await configure(page, 'infra', 'InfraMachineTemplate');
  await dialog.getByLabel(/^CPU/).first().fill('1');
  await dialog.getByRole('tab', { name: 'Taints' }).click();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByLabel(/^CPU/).first()).toBeFocused();
  await expect(dialog.getByLabel(/^CPU/).first()).toHaveAccessibleDescription(/at least 2/);
  await expect(reviewDialog(page)).toBeHidden();
});

test("promtool accepts the chart's alerts, and they fire on the console's metrics", async ({}, {
  outputDir,
}) => {
  test.skip(!findExecutable('promtool', process.env.PATH.split(delimiter)), 'promtool is not on PATH');
  const { spec } = chartObjects({
    publicUrl: 'https://example.com',
    oidc: { issuer: 'https://example.com', clientId: 'nodedeck' },
    alerts: { enabled: true },
  }).find(({ kind }) => kind === 'PrometheusRule');
  const series = { ready: 0, desired: 2, outdated: 1 };
  const input = [
    ...Object.entries(series).map(([name, value]) => [
      `nodedeck_group_${name}{cluster="a/b",group="web"}`,
      value,
    ]),
    ['nodedeck_group_stalled{cluster="a/b",group="web",cause="budget"}', 1],
    ['nodedeck_group_stalled{cluster="a/b",group="calm",cause=""}', 0],
  ];
  const firing = (time, value) => ({
    expr: 'count(ALERTS{alertstate="firing"}) or vector(0)',
    eval_time: time,
    exp_samples: [{ labels: '{}', value }],
  });
  const cases = {
    interval: '1m',
    input_series: input.map(([name, value]) => ({ series: name, values: `${value}+0x1500` })),
    promql_expr_test: [
      firing('1m', 0),
      firing('10m', 1),
      firing('20m', 2),
      firing('40m', 3),
      firing('1450m', 4),
    ],
  };
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(`${outputDir}/rules.yaml`, stringify(spec));
  writeFileSync(`${outputDir}/test.yaml`, stringify({ rule_files: ['rules.yaml'], tests: [cases] }));
  const promtool = (...args) => execFileSync('promtool', args, { cwd: outputDir, encoding: 'utf8' });
  expect(promtool('check', 'rules', 'rules.yaml')).toContain('4 rules found');
  expect(promtool('test', 'rules', 'test.yaml')).toContain('SUCCESS');
});
