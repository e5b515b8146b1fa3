// Asks the real kube-scheduler. It has a control plane to itself, where no DaemonSet takes room on the nodes.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { templateDemands, toDemands } from '@/lib/kube/demands';
import { toNode } from '@/lib/kube/node';
import { toPod } from '@/lib/kube/pod';
import { waitFor } from '@/sandbox/wait';
import type { AdminClient, Json } from '@/testing/admin-client';
import { nodeShape, podSpec, RUNTIME_CLASS } from '@/testing/scheduling/node-cases';
import {
  createNode,
  inSchedulerWords,
  scheduledCondition as verdictOf,
  startReferee,
} from '@/testing/scheduling/referee';
import { ClusterState } from './cluster-state';
import type { Host } from './fit';
import { Scheduler } from './scheduler';

const SEED = 20_260_101;
const CLUSTERS = 60;
const ROUNDS = 10;

const draw = <T>(arbitrary: fc.Arbitrary<T>, seed: number): Json =>
  JSON.parse(JSON.stringify(fc.sample(fc.noBias(arbitrary), { seed: SEED + seed, numRuns: 1 })[0]));

/** One to three nodes, which the label `cluster` keeps apart from the others. */
async function createCluster(api: AdminClient, cluster: number): Promise<Host[]> {
  const shapes = draw(fc.array(nodeShape, { minLength: 1, maxLength: 3 }), cluster);
  return Promise.all(
    shapes.map(async ({ labels, allocatable, taints, unschedulable }: Json, index: number) =>
      toNode(
        await createNode(api, {
          apiVersion: 'v1',
          kind: 'Node',
          metadata: { name: `node-${cluster}-${index}`, labels: { ...labels, cluster: `${cluster}` } },
          spec: { taints, unschedulable },
          status: { capacity: allocatable, allocatable, conditions: [{ type: 'Ready', status: 'True' }] },
        }),
      ),
    ),
  );
}

test('agrees with kube-scheduler on whether, where and why not', async () => {
  const { api, startControllers } = await startReferee();
  await api.create(RUNTIME_CLASS);
  const clusters = await Promise.all(
    Array.from({ length: CLUSTERS }, (_, index) => createCluster(api, index)),
  );
  // Only now, so that the scheduler knows every node before it sees a pod.
  startControllers();
  const scheduler = new Scheduler(ClusterState.of({ nodes: clusters.flat(), podsOn: () => [] }));

  const seen = { cases: 0, unfit: 0, soleReasons: new Set<string>() };
  for (let round = 0; round < ROUNDS; round++) {
    const specs = clusters.map((nodes, cluster) => {
      const spec = draw(podSpec(nodes.map(({ name }) => name)), (round + 1) * CLUSTERS + cluster);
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
      const nodes = clusters[cluster] ?? [];
      const demands = toDemands(pod.spec);
      const { misfits } = scheduler.verdict(toPod(pod));
      const verdicts = nodes.map(({ name }) => misfits.get(name) ?? []);
      const context = JSON.stringify({ spec: pod.spec, nodes, verdicts, scheduler: verdictOf(pod) });
      const { requests, hostPorts } = templateDemands(specs[cluster]);
      expect({ requests, hostPorts }, context).toEqual({
        requests: demands.requests,
        hostPorts: demands.hostPorts,
      });
      expect(demands.unchecked, context).toBeUndefined();
      seen.cases++;

      const chosen = nodes.find(({ name }) => name === pod.spec.nodeName);
      if (chosen) {
        expect(verdicts[nodes.indexOf(chosen)], context).toEqual([]);
        // It stays, and later pods have to fit beside it.
        scheduler.state.addPod(toPod(pod), chosen.name);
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
