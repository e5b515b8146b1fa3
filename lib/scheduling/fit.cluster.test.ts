// Asks the real kube-scheduler. It has a control plane to itself, where no DaemonSet takes room on the nodes.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { taintsAt } from '@/lib/kube/taints';
import { locateBinaries } from '@/sandbox/binaries/locate';
import { OFFICIAL_SITES } from '@/sandbox/binaries/releases';
import { startControlPlane } from '@/sandbox/host/control-plane';
import { Workspace } from '@/sandbox/host/workspace';
import { waitFor } from '@/sandbox/wait';
import { AdminClient, type Json, type Stored } from '@/testing/admin-client';
import { nodeShape, podSpec, RUNTIME_CLASS } from '@/testing/scheduling-cases';
import { templateDemands, toDemands } from './demands';
import { misfitsOf, type Host, type Misfit } from './fit';
import { addToLoad, loadOf, type Load } from './load';
import { resourcesAt } from './requests';

const SEED = 20_260_101;
const CLUSTERS = 60;
const ROUNDS = 10;

interface Seat {
  host: Host;
  load: Load;
}

const draw = <T>(arbitrary: fc.Arbitrary<T>, seed: number): Json =>
  JSON.parse(JSON.stringify(fc.sample(fc.noBias(arbitrary), { seed: SEED + seed, numRuns: 1 })[0]));

async function bareControlPlane() {
  const workspace = new Workspace(console.error);
  onTestFinished(() => workspace.destroy());
  const { env, platform, arch } = process;
  const run = workspace.run.bind(workspace);
  const binaries = await locateBinaries({ env, platform, arch, sites: OFFICIAL_SITES, run, onProgress() {} });
  return startControlPlane('management', workspace, binaries);
}

/** One to three nodes, which the label `cluster` keeps apart from the others. */
async function createCluster(api: AdminClient, cluster: number): Promise<Seat[]> {
  const shapes = draw(fc.array(nodeShape, { minLength: 1, maxLength: 3 }), cluster);
  return Promise.all(
    shapes.map(async ({ labels, allocatable, taints = null, unschedulable }: Json, index: number) => {
      const name = `node-${cluster}-${index}`;
      await api.create({
        apiVersion: 'v1',
        kind: 'Node',
        metadata: { name, labels: { ...labels, cluster: `${cluster}` } },
        status: { capacity: allocatable, allocatable, conditions: [{ type: 'Ready', status: 'True' }] },
      });
      // This also drops the not-ready taint that admission gives a new node.
      const node = await api.patch('v1', 'Node', name, { spec: { taints, unschedulable } });
      const host = {
        name,
        labels: node.metadata.labels,
        taints: taintsAt(node, ['spec', 'taints']),
        cordoned: !!unschedulable,
        allocatable: resourcesAt(node, ['status', 'allocatable']),
      };
      return { host, load: loadOf([]) };
    }),
  );
}

/** The scheduler reports only the first filter that a node fails, but every resource that it lacks. */
function inSchedulerWords(misfits: Misfit[]): string[] {
  const words = {
    cordon: 'node(s) were unschedulable',
    taint: 'node(s) had untolerated taint',
    selector: "node(s) didn't match Pod's node affinity/selector",
    affinity: "node(s) didn't match Pod's node affinity/selector",
    port: "node(s) didn't have free ports",
    pods: 'Too many pods',
  };
  const all = misfits.map((misfit) =>
    misfit.kind === 'resource' ? `Insufficient ${misfit.name}` : words[misfit.kind],
  );
  return all[0]?.startsWith('node(s)') ? all.slice(0, 1) : all;
}

const verdictOf = (pod: Stored) => pod.status.conditions?.find(({ type }: Json) => type === 'PodScheduled');

test('agrees with kube-scheduler on whether, where and why not', async () => {
  const plane = await bareControlPlane();
  const api = new AdminClient(plane.kubeconfigPath);
  await api.create(RUNTIME_CLASS);
  const clusters = await Promise.all(
    Array.from({ length: CLUSTERS }, (_, index) => createCluster(api, index)),
  );
  // Only now, so that the scheduler knows every node before it sees a pod.
  plane.startControllers();

  const seen = { cases: 0, unfit: 0, soleReasons: new Set<string>() };
  for (let round = 0; round < ROUNDS; round++) {
    const specs = clusters.map((seats, cluster) => {
      const spec = draw(podSpec(seats.map(({ host }) => host.name)), (round + 1) * CLUSTERS + cluster);
      return { ...spec, nodeSelector: { ...spec.nodeSelector, cluster: `${cluster}` } };
    });
    const metadata = (cluster: number) => ({
      name: `pod-${round}-${cluster}`,
      labels: { round: `${round}` },
    });
    await Promise.all(
      specs.map((spec, cluster) =>
        api.create({ apiVersion: 'v1', kind: 'Pod', metadata: metadata(cluster), spec }),
      ),
    );
    const pods = await waitFor('the scheduler', async () => {
      const listed = await api.list('v1', 'Pod', { labelSelector: `round=${round}` });
      return listed.every(verdictOf) ? listed : undefined;
    });

    for (const pod of pods) {
      const cluster = Number(pod.spec.nodeSelector.cluster);
      const seats = clusters[cluster] ?? [];
      const demands = toDemands(pod.spec);
      const verdicts = seats.map(({ host, load }) => misfitsOf(demands, host, load));
      const context = JSON.stringify({ spec: pod.spec, seats, verdicts, scheduler: verdictOf(pod) });
      const { requests, hostPorts } = templateDemands(specs[cluster]);
      expect({ requests, hostPorts }, context).toEqual({
        requests: demands.requests,
        hostPorts: demands.hostPorts,
      });
      expect(demands.unchecked, context).toBeUndefined();
      seen.cases++;

      const chosen = seats.find(({ host }) => host.name === pod.spec.nodeName);
      if (chosen) {
        expect(verdicts[seats.indexOf(chosen)], context).toEqual([]);
        // It stays, and later pods have to fit beside it.
        addToLoad(chosen.load, demands);
        continue;
      }
      seen.unfit++;
      expect(verdicts, context).not.toContainEqual([]);
      for (const [sole, ...more] of verdicts) if (sole && more.length === 0) seen.soleReasons.add(sole.kind);
      // The scheduler does not look at nodes that a term rules out by name.
      if (demands.terms?.flat().some(({ field }) => field)) continue;
      for (const words of verdicts.flatMap(inSchedulerWords))
        expect(verdictOf(pod).message, context).toContain(words);
    }
  }

  expect(seen.cases).toBeGreaterThanOrEqual(500);
  expect(seen.unfit).toBeGreaterThanOrEqual(150);
  expect(seen.cases - seen.unfit).toBeGreaterThanOrEqual(150);
  expect([...seen.soleReasons].sort()).toEqual([
    'affinity',
    'cordon',
    'pods',
    'port',
    'resource',
    'selector',
    'taint',
  ]);
});
