import { AUTO_SCALING_GROUP, IMPORTED_MACHINE, LAUNCH_VERSIONS } from '@/testing/aws-samples';
import { idleCluster } from '@/testing/idle-cluster';
import { hasUpstream, upstreamCrds } from '@/testing/upstream';
import { accessibilityFaults } from './support/accessibility';
import {
  apply,
  choose,
  configure,
  expect,
  groupRegion,
  reviewDialog,
  save,
  test as base,
} from './support/fixtures';

const test = base.extend<{ idle: Awaited<ReturnType<typeof idleCluster>> }>({
  async idle({ sandbox, open }, provide) {
    const idle = await idleCluster(sandbox);
    await open('groups', idle);
    await provide(idle);
    await idle.remove();
  },
});

test('a new group inherits, overrides, is left out, syncs and resets', async ({ page, idle }) => {
  await page.getByRole('button', { name: 'Add Worker Node Group' }).click();
  const adding = page.getByRole('dialog', { name: 'Add Worker Node Group' });
  await adding.getByLabel('Name', { exact: true }).fill('web');
  await expect(adding.getByLabel('Replicas requested')).toHaveValue('1');
  await expect(adding.getByLabel('maxSurge')).toHaveAccessibleDescription(/^Inherited/);
  await adding.getByLabel('maxSurge').fill('3');
  await expect(adding.getByLabel('maxSurge')).toHaveAccessibleDescription(/^Overridden/);
  await save(page);
  await apply(page);
  await expect(groupRegion(page, 'web')).toContainText('Inherits from default');

  const defaults = await configure(page, 'default');
  await defaults.getByRole('button', { name: 'Defaults as JSON' }).click();
  const json = defaults.getByLabel('What other groups inherit from default');
  const handedDown = { ...JSON.parse(await json.inputValue()), minReadySeconds: 30 };
  await json.fill(JSON.stringify({ ...handedDown, useastemplateonly: true }));
  await expect(json).toHaveAccessibleDescription(/Did you mean useAsTemplateOnly/);
  await json.fill(JSON.stringify({ ...handedDown, useAsTemplateOnly: true }));
  await expect(defaults.getByLabel('Use as template only')).toBeChecked();
  await defaults.getByRole('button', { name: 'More about rollouts' }).click();
  await expect(defaults.getByLabel('minReadySeconds')).toHaveValue('30');
  await (await save(page)).getByRole('checkbox', { name: 'Also change web' }).click();
  await expect(reviewDialog(page)).toContainText('web stays as it is');
  await apply(page);
  expect((await idle.stored('default')).spec).toMatchObject({
    replicas: 0,
    template: { spec: { minReadySeconds: 30 } },
  });

  await expect(groupRegion(page, 'web')).toContainText('Drifted from default: minReadySeconds');
  await groupRegion(page, 'web').getByRole('button', { name: 'Sync' }).click();
  await apply(page);
  const heir = await configure(page, 'web');
  await heir.getByRole('button', { name: 'Reset to default' }).click();
  await expect(heir.getByLabel('maxSurge')).toHaveValue('1');
  await save(page);
  await apply(page);
  const { metadata, spec } = await idle.stored('web');
  expect(spec).toMatchObject({
    rollout: { strategy: { rollingUpdate: { maxSurge: 1 } } },
    template: { spec: { minReadySeconds: 30 } },
  });
  expect(metadata.annotations?.['nodedeck.dev/family']).toBe('{"version":1,"overrides":[]}');
});

test("an imported Auto Scaling group is accepted by upstream's AWS CRD", async ({ page, sandbox, idle }) => {
  test.skip(!hasUpstream, "needs upstream's CRDs");
  await sandbox.installCrd(
    ...upstreamCrds('providers/aws/infrastructure.cluster.x-k8s.io_awsmachinetemplates.yaml'),
  );
  const path = `${new URL(page.url()).origin}/api/clusters/${idle.cluster.namespace}/shop/new-group`;
  await expect
    .poll(async () => (await (await page.request.get(path)).json()).providers)
    .toContain('AWSMachineTemplate');
  await page.getByRole('button', { name: 'Add Worker Node Group' }).click();
  await page.getByLabel('Replicas requested').fill('7');
  await page.getByRole('button', { name: 'Import' }).click();
  const dialog = page.getByRole('dialog', { name: 'Import an Auto Scaling group' });
  const file = (name: string, buffer: Buffer) =>
    dialog.locator('input[type=file]').setInputFiles({ name, mimeType: 'application/json', buffer });
  await file('huge.json', Buffer.alloc(10_000_001));
  await expect(dialog).toContainText('huge.json is larger than 10 MB');
  await file(
    'versions.json',
    Buffer.from(`\uFEFF${JSON.stringify({ LaunchTemplateVersions: LAUNCH_VERSIONS })}`, 'utf16le'),
  );
  const AutoScalingGroups = [{ ...AUTO_SCALING_GROUP, AutoScalingGroupName: 'other' }, AUTO_SCALING_GROUP];
  await dialog.getByLabel('AWS CLI output').fill(JSON.stringify({ AutoScalingGroups }));
  await choose(dialog, 'Auto Scaling group', 'Batch_Workers');
  expect(await accessibilityFaults(page)).toEqual([]);
  await dialog.getByRole('button', { name: 'Fill in the form' }).click();
  await page
    .getByRole('dialog', { name: 'Discard your edits?' })
    .getByRole('button', { name: 'Discard' })
    .click();

  const form = page.getByRole('dialog', { name: 'Add Worker Node Group' });
  await expect(form.getByLabel('Maximum nodes')).toHaveValue('8');
  await expect(form).toContainText(/Not carried over from Batch_Workers.*TargetGroupARNs/);
  await save(page);
  await apply(page);
  const { metadata, spec } = await idle.stored('batch-workers');
  expect(metadata.annotations).toMatchObject({
    'capacity.cluster-autoscaler.kubernetes.io/cpu': '4',
    'capacity.cluster-autoscaler.kubernetes.io/labels':
      'node-role.kubernetes.io/batch=,example.com/tier=batch',
  });
  expect(spec.template.spec).toMatchObject({
    failureDomain: 'eu-west-1a',
    taints: [{ key: 'example.com/dedicated' }],
  });
  const { kind, name } = spec.template.spec.infrastructureRef;
  const template = await sandbox.management.get(
    'infrastructure.cluster.x-k8s.io/v1beta2',
    kind,
    name,
    idle.cluster.namespace,
  );
  expect(template.spec.template.spec).toMatchObject(IMPORTED_MACHINE);
});
