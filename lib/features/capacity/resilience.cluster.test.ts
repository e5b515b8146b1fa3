// `npm run test:scheduler` lets the real kube-scheduler meet 100 seeded failures, each in a few nodes of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { countBy, range } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '@/lib/base/collections';
import { runAtOnce } from '@/lib/base/steps';
import { ClusterState } from '@/lib/scheduling/cluster-state';
import { Scheduler } from '@/lib/scheduling/scheduler';
import { viewOf } from '@/testing/foresight/review';
import {
  apart,
  bound,
  HOSTNAME,
  namespace,
  near,
  node,
  object,
  pod,
  spread,
  term,
  ZONE,
} from '@/testing/scheduling/objects';
import { createNode, startReferee } from '@/testing/scheduling/referee';
import { Resilience } from './resilience';

/** Longer than the scheduler waits before it tries a pod again. */
const STILL_MS = 45_000;

const RULES = {
  none: () => ({}),
  'apart by node': (app) => apart(term(HOSTNAME, { app })),
  'apart by zone': (app) => apart(term(ZONE, { app })),
  'spread by zone': (app) => spread({ topologyKey: ZONE, labelSelector: { matchLabels: { app } } }),
  'spread over live zones': (app) =>
    spread({ topologyKey: ZONE, labelSelector: { matchLabels: { app } }, nodeTaintsPolicy: 'Honor' }),
  'near the first': () => near(term(ZONE, { app: 'app-0' })),
  important: () => ({ priorityClassName: 'important' }),
  'one group': () => ({}),
  'zonal volume': () => ({}),
};

const oneOf = (...values) => fc.constantFrom(...values);
const islandFacts = fc.record({
  nodes: fc.array(
    fc.record({ zone: oneOf('a', 'b', 'c'), group: oneOf('x', 'y', 'z'), cpu: oneOf('2', '4', '8') }),
    { minLength: 4, maxLength: 7 },
  ),
  workloads: fc.array(
    fc.record({
      replicas: oneOf(1, 2, 3),
      cpu: oneOf('250m', '500m', '1', '1500m', '3'),
      rule: oneOf('none', 'none', ...Object.keys(RULES)),
    }),
    { minLength: 3, maxLength: 5 },
  ),
  kind: oneOf('node', 'zone', 'group'),
});

function toIsland({ nodes, workloads, kind }, index) {
  const island = `island-${index}`;
  const hosts = nodes.map(({ zone, group, cpu }, at) =>
    node(`${island}-${at}`, { island, group, [ZONE]: `${island}-${zone}` }, { cpu }),
  );
  const [{ metadata: first }] = hosts;
  const key = { node: HOSTNAME, zone: ZONE, group: 'group' }[kind];
  const pods = workloads.flatMap(({ replicas, cpu, rule }, at) =>
    range(replicas).map((replica) =>
      pod(`app-${at}-${replica}`, {
        namespace: island,
        labels: { app: `app-${at}` },
        cpu,
        nodeSelector: { island, ...(rule === 'one group' && { group: nodes[at % nodes.length].group }) },
        claims: rule === 'zonal volume' ? [`${island}-${at}-${replica}`] : [],
        terminationGracePeriodSeconds: 0,
        ...RULES[rule](`app-${at}`),
      }),
    ),
  );
  const storage = pods
    .flatMap(({ spec }) => spec.volumes)
    .flatMap(({ persistentVolumeClaim: { claimName } }, at) => {
      const [claim, volume] = bound(claimName, {
        on: { [ZONE]: hosts[at % hosts.length].metadata.labels[ZONE] },
      });
      claim.metadata.namespace = volume.spec.claimRef.namespace = island;
      return [claim, volume];
    });
  const lost = hosts
    .filter(({ metadata }) => metadata.labels[key] === first.labels[key])
    .map(({ metadata }) => metadata.name);
  return { island, hosts, pods, storage, kind, name: first.labels[key], lost };
}

function verdictOn({ island, hosts, kind, name }, stored) {
  const own = stored.filter(
    (each) =>
      (each.metadata.namespace ?? each.metadata.labels?.island ?? each.spec.claimRef.namespace) === island,
  );
  // The pods have no real controller, which would have the garbage collector delete them.
  for (const { metadata } of own.filter((each) => each.kind === 'Pod'))
    metadata.ownerReferences = [
      { kind: 'ReplicaSet', name: metadata.labels.app, uid: metadata.labels.app, controller: true },
    ];
  const view = viewOf({}, own);
  const groups = [...groupBy(hosts, ({ metadata }) => metadata.labels.group)].map(([group, members]) => ({
    name: group,
    nodes: members.map(({ metadata }) => metadata.name),
  }));
  const resilience = new Resilience(view, new Scheduler(ClusterState.of(view)), groups);
  runAtOnce(resilience.run());
  return resilience.rows.find((row) => row.kind === kind && row.name === name);
}

test.runIf(process.env.NODEDECK_PARITY)(
  'resilience verdicts agree with kube-scheduler',
  { timeout: 900_000 },
  async () => {
    const { api, startControllers } = await startReferee();
    const islands = fc.sample(islandFacts, { numRuns: 100, seed: 1, unbiased: true }).map(toIsland);
    const list = async (kind) =>
      (await api.raw('GET', `/api/v1/${kind.toLowerCase()}s`)).items.map((item) => ({
        ...item,
        apiVersion: 'v1',
        kind,
      }));
    const idOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`;
    const remove = ({ metadata }) => api.delete('v1', 'Pod', metadata.name, metadata.namespace);

    /** Plays the pods' controllers until the scheduler has nothing more to do. */
    async function settle(wanted) {
      for (let [last, since] = ['', Date.now()]; ; await sleep(2_000)) {
        const pods = await list('Pod');
        const present = new Set(pods.map(idOf));
        for (const each of wanted) if (!present.has(idOf(each))) await api.create(each);
        const now = pods.map(({ metadata, spec }) => `${metadata.uid} ${spec.nodeName}`).join();
        if (now !== last) [last, since] = [now, Date.now()];
        if (Date.now() - since > STILL_MS) return pods;
      }
    }

    await api.create(object('scheduling.k8s.io/v1', 'PriorityClass', { name: 'important' }, { value: 100 }));
    for (const { island, hosts, storage } of islands) {
      await api.create(namespace(island));
      await api.create(object('v1', 'ServiceAccount', { name: 'default', namespace: island }));
      await Promise.all(hosts.map((host) => createNode(api, host)));
      let made;
      for (const each of storage) {
        if (each.spec.claimRef) each.spec.claimRef.uid = made.metadata.uid;
        made = await api.create(each);
      }
    }
    startControllers();
    const first = await settle(islands.flatMap(({ pods }) => pods));
    for (const each of first.filter(({ spec }) => !spec.nodeName)) await remove(each);
    const stored = (
      await Promise.all(['Pod', 'Node', 'PersistentVolumeClaim', 'PersistentVolume'].map(list))
    ).flat();
    const verdicts = islands.map((island) => verdictOn(island, stored));

    const running = stored.filter(({ kind }) => kind === 'Pod');
    const lost = islands.flatMap((island) => island.lost);
    // The node controller would take its own taint off a node that says it is Ready.
    const taints = [{ key: 'example.com/unreachable', effect: 'NoSchedule' }];
    for (const name of lost) await api.patch('v1', 'Node', name, { spec: { taints } });
    for (const each of running.filter(({ spec }) => lost.includes(spec.nodeName))) await remove(each);
    const ran = new Set(running.map(idOf));
    const last = await settle(islands.flatMap(({ pods }) => pods).filter((each) => ran.has(idOf(each))));

    const results = islands.map(({ island }, index) => {
      const pending = last.filter(({ metadata, spec }) => metadata.namespace === island && !spec.nodeName);
      const { survives, certain, stranded } = verdicts[index];
      return {
        island,
        survives,
        certain,
        stranded,
        pending: pending.map(idOf),
        agrees: survives === (pending.length === 0),
      };
    });
    const counts = countBy(
      results,
      ({ survives, certain, agrees }) => `survives: ${survives}, certain: ${certain}, agrees: ${agrees}`,
    );
    console.log(counts);
    expect(results.filter(({ certain, agrees }) => certain && !agrees)).toEqual([]);
    expect(results.filter(({ certain }) => !certain).length).toBeLessThan(10);
    for (const survives of [true, false])
      expect(results.filter((each) => each.survives === survives).length).toBeGreaterThan(20);
  },
);
