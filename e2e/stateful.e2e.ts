import { database, deployApps, homeGroup } from '@/testing/apps';
import { machineNames } from '@/testing/groups';
import { unique } from '@/testing/unique';
import { configure, expect, groupRegion, reviewDialog, save, test } from './support/fixtures';

test('a database on local volumes: the review leads with its data, and the stall is traced to the lost volume', async ({
  page,
  open,
  sandbox,
  addGroup,
}) => {
  const home = unique('pg');
  await addGroup({ ...homeGroup(home), replicas: 2 });
  const pg = database('pg', 'local', { replicas: 2, cpu: '1200m', budgets: [{ maxUnavailable: 1 }] });
  const [first] = await deployApps(sandbox.workload, home, [pg]);
  const old = await machineNames(sandbox, home);

  await open(`nodes/${first.spec.nodeName}`);
  await expect(page.getByRole('table', { name: 'Volumes' }).getByRole('row').last()).toHaveText(
    /data-pg-0.*500 GiB.*StatefulSet .*pg.*Destroyed with it/,
  );

  await open('groups');
  const dialog = await configure(page, home, 'InfraMachineTemplate');
  await dialog.getByLabel(/^CPU/).first().fill('8');
  const review = await save(page);
  await expect(review.getByRole('alert').first()).toContainText(
    `Destroys 2 local volumes (1000 GiB) of ${home}/pg`,
  );
  await expect(review).toContainText(`Will stall: budget ${home}/pg`);
  const picture = review.getByRole('figure', { name: 'Where the pods go' });
  await expect(picture.getByRole('group', { name: 'Now' }).getByRole('link')).toHaveCount(2);
  await expect(picture.getByRole('listitem')).toHaveText(`${home}/pg: 2 pods stay Pending.`);
  const apply = review.getByRole('button', { name: 'Apply' });
  await review.getByLabel(/will stay Pending/).check();
  await expect(apply).toBeDisabled();
  await review
    .getByLabel(`I accept that the data of ${home}/data-pg-0 and ${home}/data-pg-1 is destroyed.`)
    .check();
  await apply.click();
  await expect(reviewDialog(page)).toBeHidden();

  const group = groupRegion(page, home);
  await group.getByRole('button', { name: /is held by budget .* has lost its volume/ }).click();
  await expect(group.getByRole('list', { name: 'Chain of causes' }).getByRole('listitem')).toHaveText([
    /is being drained/,
    /allows no eviction/,
    /is Pending, and has lost its volume/,
  ]);
  expect((await machineNames(sandbox, home)).filter((name) => old.includes(name))).toHaveLength(1);
  await group.getByRole('button', { name: /^Skip drain/ }).click();
  await expect(reviewDialog(page)).toContainText(`This destroys the last copy of the data of ${home}/pg`);
  await sandbox.workload.delete('v1', 'Namespace', home);
});
