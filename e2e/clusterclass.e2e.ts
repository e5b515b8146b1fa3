import { sharedSandbox } from '@/testing/sandbox';
import { apply, configure, expect, groupRegion, save, test } from './support/fixtures';

test("a ClusterClass group's count and variables are saved to the topology", async ({
  page,
  open,
  launch,
}) => {
  const { cluster, kubeconfigs, management } = await sharedSandbox('v1beta2', 'clusterclass');
  await open('groups', { cluster, app: await launch({ kubeconfig: kubeconfigs.management }) });
  await expect(groupRegion(page, 'default')).toContainText('ClusterClass');
  const dialog = await configure(page, 'default');
  await dialog.getByRole('button', { name: 'Annotations and a script' }).click();
  await expect(dialog.getByLabel('Start-up script')).toBeDisabled();
  await expect(dialog.getByLabel('Start-up script')).toHaveAccessibleDescription(/ClusterClass/);
  await dialog.getByLabel('Replicas requested').fill('2');
  await dialog.getByRole('tab', { name: 'InfraMachineTemplate' }).click();
  await dialog.getByLabel('numCPUs').fill('6');
  await expect(dialog).toContainText('will be re-created');
  await save(page);
  await apply(page);

  await expect(groupRegion(page, 'default')).toContainText('6 vCPU');
  await expect(groupRegion(page, 'default')).toContainText('2/2 Ready');
  const { topology } = (await management.get('cluster.x-k8s.io/v1beta2', 'Cluster', cluster.name)).spec;
  expect(topology.workers.machineDeployments).toContainEqual(
    expect.objectContaining({
      name: 'default',
      replicas: 2,
      variables: { overrides: expect.arrayContaining([{ name: 'numCPUs', value: 6 }]) },
    }),
  );
});
