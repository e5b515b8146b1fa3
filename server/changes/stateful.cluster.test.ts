// Reviews of workloads that cannot simply move, held against what the real scheduler and eviction API then do.
import { expect, onTestFinished, test } from 'vitest';
import type { Review } from '@/lib/api/review';
import { isAlarming } from '@/lib/plan/finding';
import { listDiagnoses } from '@/server/queries/diagnosis/diagnoses';
import { listPodDiagnoses } from '@/server/queries/diagnosis/pod';
import { rankForPod, rankForWorkload } from '@/server/queries/ranking/ranking';
import { database, deployApps, homeGroup, oneOnEachNode, type App } from '@/testing/apps';
import { EVERYTHING, messages, openConsole, scratchGroup } from '@/testing/console';
import { machineNames, waitForReady } from '@/testing/groups';
import { is, requiring } from '@/testing/placement-rules';
import { scratchObject, yamlEdit } from '@/testing/resources';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const alarmsIn = ({ foresight }: Review) => foresight.predictions.filter(isAlarming).map(({ kind }) => kind);

async function setUp(replicas: number, apps: App[], zone?: string) {
  const sandbox = await sharedSandbox();
  const home = unique('home');
  const options = homeGroup(home);
  options.patch.spec.template.spec = { failureDomain: zone };
  const group = await scratchGroup(sandbox, { ...options, replicas });
  await waitForReady(sandbox, group);
  onTestFinished(() => sandbox.workload.delete('v1', 'Namespace', home));
  const pods = await deployApps(sandbox.workload, home, apps);
  const deck = openConsole(sandbox);
  const { session, cluster } = deck;
  return {
    ...deck,
    deck,
    sandbox,
    home,
    group,
    pods,
    restart: { type: 'restart-rollout', group: { name: home }, at: new Date().toISOString() } as const,
    stuck: async () => (await listDiagnoses(session, cluster, { ...EVERYTHING, group: home })).items,
    pending: () => sandbox.workload.list('v1', 'Pod', { namespace: home, fieldSelector: 'spec.nodeName=' }),
  };
}

test('a pod whose volume stays in the old zone is announced, and is offered no node that cannot reach it', async () => {
  const { deck, save, session, cluster, group, home } = await setUp(
    1,
    [database('index', 'zonal')],
    'zone-a',
  );
  const review = await save(
    await yamlEdit(deck, group, ({ spec }) => (spec.template.spec.failureDomain = 'zone-b')),
  );
  expect(alarmsIn(review)).toEqual(['stranded', 'outage']);
  expect(messages(review.foresight.predictions)).toMatch(
    /will stay Pending: .*index needs the volume of the claim data-index-0/,
  );

  const query = { ...EVERYTHING, namespace: home, pod: 'index-0' };
  await expect
    .poll(async () => (await listPodDiagnoses(session, cluster, query).catch(() => undefined))?.items)
    .toMatchObject([
      { kind: 'unschedulable', params: { groups: [], reason: { misfits: [{ kind: 'volume-affinity' }] } } },
    ]);
  expect((await rankForPod(session, cluster, query)).items.filter(({ fits }) => fits)).toEqual([]);
});

test('replicas that repel each other stall the second drain, as the review says', async () => {
  const api = { name: 'api', replicas: 3, podSpec: oneOnEachNode('api'), budgets: [{ maxUnavailable: 1 }] };
  const { configure, session, cluster, home, stuck, pending } = await setUp(3, [api]);
  const ranking = await rankForWorkload(session, cluster, {
    ...EVERYTHING,
    namespace: home,
    kind: 'Deployment',
    name: 'api',
  });
  expect(ranking.items.find(({ group }) => group === home)).toMatchObject({ fits: true, room: 'new-node' });

  expect(alarmsIn(await configure(home, { replicas: 1 }))).toEqual(['stall', 'stranded']);
  await expect
    .poll(stuck)
    .toMatchObject([
      { summary: expect.stringMatching(/held by budget .* may not share a node with a pod with app=api/) },
    ]);
  expect(await pending()).toHaveLength(1);
});

test('a drain rule that skips a pod lets the rollout pass its budget, as the review says', async () => {
  const { sandbox, preview, save, home, restart } = await setUp(1, [
    { name: 'diskd', budgets: [{ maxUnavailable: 0 }] },
  ]);
  expect(alarmsIn(await preview(restart))).toContain('stall');
  const pods = [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': home } } }];
  await scratchObject(sandbox, {
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineDrainRule',
    metadata: { name: home },
    spec: { drain: { behavior: 'Skip' }, pods },
  });
  await expect.poll(async () => alarmsIn(await preview(restart))).not.toContain('stall');
  const [old] = await machineNames(sandbox, home);
  await save({ ...restart, at: new Date().toISOString() });
  await expect.poll(() => machineNames(sandbox, home)).not.toContain(old);
});

test('placement warns of a replica that the chosen nodes have no place for, and it then stays Pending', async () => {
  const api = { name: 'api', replicas: 2, podSpec: oneOnEachNode('api') };
  const { save, home, pods, pending } = await setUp(2, [api]);
  const to = requiring([is('kubernetes.io/hostname', pods[0].spec.nodeName)]);
  const { warnings } = await save({ type: 'set-placement', namespace: home, to });
  expect(warnings).toMatchObject([
    { kind: 'no-fit/workload', message: expect.stringContaining('may not share a node') },
  ]);
  await expect
    .poll(async () => (await pending()).map(({ status }) => status.conditions?.[0].message))
    .toEqual([expect.stringContaining('anti-affinity')]);
});

test('a console that may not read volumes still reviews, and warns', async () => {
  const sandbox = await sharedSandbox('v1beta1');
  const home = unique('home');
  const group = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 1 });
  await waitForReady(sandbox, group);
  onTestFinished(() => sandbox.workload.delete('v1', 'Namespace', home));
  await deployApps(sandbox.workload, home, [database('pg', 'local')]);
  const clusterApi = ['', 'bootstrap.', 'controlplane.', 'infrastructure.'].map(
    (each) => `${each}cluster.x-k8s.io`,
  );
  const { kubeconfig } = await sandbox.createIdentity({
    rules: [
      { apiGroups: [...clusterApi, 'apps', 'batch', 'policy'], resources: ['*'], verbs: ['*'] },
      { apiGroups: [''], resources: ['nodes', 'pods', 'namespaces'], verbs: ['get', 'list', 'watch'] },
    ],
  });
  const workloadContexts = { [`${sandbox.cluster.namespace}/${sandbox.cluster.name}`]: 'sandbox' };
  const review = await openConsole(sandbox, { kubeconfig, workloadContexts }).review(home, { replicas: 0 });
  expect(review.blockers).toEqual([]);
  expect(review.foresight.predictions).toContainEqual(
    expect.objectContaining({
      kind: 'volumes-unknown',
      severity: 'warning',
      subjects: [`${home}/data-pg-0`],
    }),
  );
  expect(alarmsIn(await openConsole(sandbox).review(home, { replicas: 0 }))[0]).toBe('volume-lost');
});
