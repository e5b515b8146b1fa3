import type { Page } from '@playwright/test';
import { getGroup, machinesOf, patchGroup, providerFault, waitForReady } from '@/testing/groups';
import { apply, configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

async function act(page: Page, group: string, action: string) {
  await page.getByRole('button', { name: `Actions for ${group}` }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

test('a rollout that does not come up is followed, paused, resumed and rolled back', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup();
  const [survivor] = await machinesOf(sandbox, group);
  await patchGroup(sandbox, group, providerFault({ hold: 'provisioning' }));
  await open('groups');
  const card = groupRegion(page, group.name);
  await card.getByRole('button', { name: group.name, exact: true }).click();
  await expect(card.getByRole('link', { name: `YAML of MachineDeployment ${group.name}` })).toBeVisible();

  const dialog = await configure(page, group.name, 'History');
  await expect(dialog).toContainText('No earlier revisions');
  await dialog.getByRole('tab', { name: 'InfraMachineTemplate' }).click();
  await dialog.getByLabel('CPU').first().fill('4');
  await save(page);
  await apply(page);
  await expect(card.getByRole('progressbar', { name: 'Rollout' })).toBeVisible();
  await expect(card).toContainText('0 of 1 new machine Ready · 1 not Ready yet · 1 old left');

  await card.getByRole('button', { name: 'Pause rollout' }).click();
  await apply(page);
  expect((await getGroup(sandbox, group)).spec.paused).toBe(true);
  await card.getByRole('button', { name: 'Resume' }).click();
  await apply(page);
  expect((await getGroup(sandbox, group)).spec.paused).toBeUndefined();

  await configure(page, group.name, 'History');
  const revision = dialog.getByRole('row', { name: /Revision 1/ });
  await expect(revision).toContainText(/Fully Ready.*ago.*by \S+.*CPU 2 vCPU → 4 vCPU/);
  await revision.getByRole('button', { name: 'Roll back' }).click();
  await expect(reviewDialog(page).getByRole('row', { name: 'CPU 4 vCPU 2 vCPU' })).toBeVisible();
  await expect(reviewDialog(page)).not.toContainText('still under way');
  await apply(page);
  await expect(dialog).toBeHidden();
  await expect(card.getByRole('progressbar', { name: 'Rollout' })).toBeHidden();
  expect(await waitForReady(sandbox, group)).toMatchObject([{ metadata: { uid: survivor?.metadata.uid } }]);
});

test('under OnDelete a restart waits until the outdated machines are replaced', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup({ patch: { spec: { rollout: { strategy: { type: 'OnDelete' } } } } });
  const [old] = await machinesOf(sandbox, group);
  await open('groups');
  await act(page, group.name, 'Restart rollout');
  await apply(page);

  await groupRegion(page, group.name).getByRole('button', { name: 'Replace outdated machines' }).click();
  await expect(reviewDialog(page)).toContainText('drops to 0 Ready machines');
  await apply(page);
  const [replacement] = await waitForReady(sandbox, group);
  expect(replacement?.metadata.uid).not.toBe(old?.metadata.uid);
});

test('a freeze shows on every page of its cluster, and on no other, until it is lifted', async ({
  page,
  open,
  sandbox,
}) => {
  const cluster = ['cluster.x-k8s.io/v1beta2', 'Cluster', sandbox.cluster.name] as const;
  const paused = async () => (await sandbox.management.get(...cluster)).spec.paused;
  const banner = page.getByRole('alert').filter({ hasText: 'is frozen' });
  await open('groups');
  try {
    await page.getByRole('button', { name: 'Freeze cluster' }).click();
    await apply(page);
    await expect(banner).toContainText('production is frozen');
    expect(await paused()).toBe(true);

    await page.getByRole('button', { name: 'Cluster production' }).click();
    await page.getByRole('menuitem', { name: /^management/ }).click();
    await expect(groupRegion(page, 'management-control-plane')).toBeVisible();
    await expect(banner).toBeHidden();

    await open('pods');
    await banner.getByRole('button', { name: 'Lift freeze' }).click();
    await apply(page);
    await expect(banner).toBeHidden();
    expect(await paused()).toBeUndefined();
  } finally {
    await sandbox.management.patch(...cluster, { spec: { paused: null } });
  }
});
