import { expect, onTestFinished, test } from 'vitest';
import { applyChange } from '@/server/changes/apply';
import { addApps, deployApps, EMPTY_DIR, homeGroup } from '@/testing/apps';
import { agreementTo, openConsole, scratchGroup } from '@/testing/console';
import { getGroup, waitForReady } from '@/testing/groups';
import { yamlEdit } from '@/testing/resources';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const BOUND = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';

test('an edit that lowers the minimum below 2 and loses local data needs both consents', async () => {
  const sandbox = await sharedSandbox();
  const deck = openConsole(sandbox);
  const home = unique('home');
  const group = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 1 });
  await waitForReady(sandbox, group);
  onTestFinished(() => sandbox.workload.delete('v1', 'Namespace', home));
  await deployApps(sandbox.workload, home, [{ name: 'cache', podSpec: EMPTY_DIR }]);

  const range = { [`${BOUND}-min-size`]: '1', [`${BOUND}-max-size`]: '3' };
  const change = await yamlEdit(deck, group, ({ metadata, spec }) => {
    metadata.annotations = { ...metadata.annotations, ...range };
    spec.template.spec.version = 'v1.34.2';
  });
  const review = await deck.preview(change);
  expect(review.blockers).toEqual([]);
  expect(review.consents).toMatchObject([
    { kind: 'fewer-than-two', subjects: [{ kind: 'MachineDeployment', name: home }] },
    { kind: 'local-data', subjects: [{ namespace: home, name: 'cache' }] },
  ]);

  const untouched = await getGroup(sandbox, group);
  for (const withheld of review.consents) {
    const accepted = review.consents.filter((each) => each !== withheld).map(({ kind }) => kind);
    const request = { cluster: deck.cluster, change, ...agreementTo(review), accepted };
    expect(await applyChange(deck.session, request)).toMatchObject({
      status: 'failed',
      message: `Tick "${withheld.message}" to confirm.`,
    });
    expect((await getGroup(sandbox, group)).spec).toEqual(untouched.spec);
  }

  expect(await deck.apply(change, review)).toMatchObject({ status: 'applied' });
  expect(await getGroup(sandbox, group)).toMatchObject({
    metadata: { annotations: range },
    spec: { template: { spec: { version: 'v1.34.2' } } },
  });
});

test('a consent to lose local data does not cover a database that arrives after the review', async () => {
  const sandbox = await sharedSandbox();
  const deck = openConsole(sandbox);
  const home = unique('home');
  const group = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 1 });
  await waitForReady(sandbox, group);
  onTestFinished(() => sandbox.workload.delete('v1', 'Namespace', home));
  await deployApps(sandbox.workload, home, [{ name: 'cache', podSpec: EMPTY_DIR }]);
  const change = await yamlEdit(deck, group, ({ spec }) => void (spec.template.spec.version = 'v1.34.2'));
  const review = await deck.preview(change);
  expect(review.consents).toMatchObject([{ kind: 'local-data', subjects: [{ name: 'cache' }] }]);

  await addApps(sandbox.workload, home, [{ name: 'database', podSpec: EMPTY_DIR }]);
  const both = [{ kind: 'local-data', subjects: [{ name: 'cache' }, { name: 'database' }] }];
  await expect.poll(async () => (await deck.preview(change)).consents).toMatchObject(both);
  const untouched = await getGroup(sandbox, group);
  expect(await deck.apply(change, review)).toMatchObject({ status: 'reviewed', review: { consents: both } });
  expect((await getGroup(sandbox, group)).spec).toEqual(untouched.spec);
});
