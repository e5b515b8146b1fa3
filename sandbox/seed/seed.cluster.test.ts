import { readFile } from 'node:fs/promises';
import { beforeAll, expect, it } from 'vitest';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';

let sandbox: TestSandbox;
beforeAll(async () => {
  sandbox = await sharedSandbox();
});

async function podOf(namespace: string, app: string) {
  const [pod] = await sandbox.workload.list('v1', 'Pod', { namespace, labelSelector: `app=${app}` });
  return pod;
}

it("keeps production's kubeconfig in its Secret", async () => {
  const { data } = await sandbox.management.get('v1', 'Secret', 'production-kubeconfig');
  expect(Buffer.from(data.value, 'base64').toString()).toBe(
    await readFile(sandbox.workload.kubeconfig, 'utf8'),
  );
});

it('has a Pending pod, a completed Job and a node without a Machine', async () => {
  expect((await podOf('analytics', 'train-model'))?.status.conditions).toMatchObject([
    { reason: 'Unschedulable' },
  ]);
  const job = () => sandbox.workload.get('batch/v1', 'Job', 'migrate-schema', 'shop');
  await expect.poll(async () => (await job()).status.succeeded).toBe(1);
  expect((await sandbox.workload.get('v1', 'Node', 'legacy-worker-01')).spec.providerID).toBeUndefined();
});

it('serves the log of the crashing pod through the API server', async () => {
  const pod = await podOf('shop', 'recommendations');
  expect(pod?.status.containerStatuses[0].state.waiting.reason).toBe('CrashLoopBackOff');
  const path = `/api/v1/namespaces/shop/pods/${pod?.metadata.name}/log?previous=true&tailLines=1`;
  expect(await sandbox.workload.raw('GET', path)).toBe('fatal: cannot start without the feature store\n');
});
