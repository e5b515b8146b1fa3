import { expect, it } from 'vitest';
import { NO_RULE } from '@/lib/features/placement/rule';
import { openProxy } from '@/testing/connection';
import { openPlacement } from '@/testing/placement-console';
import { has, requiring, termsOf } from '@/testing/placement-rules';
import { sharedSandbox } from '@/testing/sandbox';

const TERM = [has('kubernetes.io/os')];

async function threeWorkloads() {
  const sandbox = await sharedSandbox();
  const proxy = await openProxy(sandbox.workload.kubeconfig);
  const app = await openPlacement(sandbox, proxy.kubeconfig);
  const names = ['a', 'b', 'c'];
  for (const name of names) await app.addIdle(name);
  const change = app.setting(requiring(TERM), { from: NO_RULE });
  const updated = async () =>
    (await Promise.all(names.map(async (name) => (termsOf(await app.get(name)) ? name : '')))).join('');
  return { ...app, proxy, change, updated };
}

it('goes on past a workload that fails, says which and why, and a retry writes only the rest', async () => {
  const { proxy, change, preview, apply, updated, namespace } = await threeWorkloads();
  const fault = proxy.always({ method: 'PATCH', path: '/deployments/b' }, { type: 'status', code: 403 });
  const review = await preview(change);
  expect(review.blockers).toEqual([]);
  expect(review.dryRun.warnings).toEqual([expect.stringContaining('Deployment b')]);

  expect(await apply(change, review)).toEqual({
    status: 'failed',
    message: expect.stringContaining('Deployment b could not be updated'),
    standing: [
      expect.stringMatching(/^Failed: change Deployment b\. \w+/),
      `Done: change Namespace ${namespace}.`,
      'Done: change Deployment a.',
      'Done: change Deployment c.',
    ],
  });
  expect(await updated()).toBe('ac');

  fault.clear();
  const earlier = proxy.requests.length;
  expect(await apply(change, review)).toMatchObject({ status: 'applied' });
  expect(
    proxy.requests
      .slice(earlier)
      .filter(({ mutates }) => mutates)
      .map(({ path }) => path.split('/').at(-1)),
  ).toEqual(['b']);
  expect(await updated()).toBe('abc');
});

it('plans again for one that is outdated, and tells a lost answer from a failure', async () => {
  const { proxy, change, preview, apply, updated } = await threeWorkloads();
  const review = await preview(change);
  proxy.once({ mutates: true, path: '/deployments/a' }, { type: 'status', code: 409 });
  proxy.always({ path: '/deployments/b' }, { type: 'drop-request' });
  expect(await apply(change, review)).toMatchObject({
    status: 'failed',
    standing: expect.arrayContaining([
      'Done: change Deployment a.',
      'Not known, for lack of an answer: change Deployment b.',
    ]),
  });
  expect(await updated()).toBe('ac');
});

it('touches no workload when the write that they depend on fails', async () => {
  const { proxy, change, preview, apply, updated, namespace } = await threeWorkloads();
  const review = await preview(change);
  proxy.always(
    { mutates: true, path: new RegExp(`/namespaces/${namespace}$`) },
    { type: 'status', code: 403 },
  );
  expect(await apply(change, review)).toMatchObject({ status: 'failed', standing: [] });
  expect(await updated()).toBe('');
});
