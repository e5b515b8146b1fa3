// Lets the real kube-scheduler choose among nodes that all fit. Each island has its own nodes, zones and namespace.
import { randomLcg } from 'd3-random';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { toPod } from '@/lib/kube/pod';
import type { AdminClient, Stored } from '@/testing/admin-client';
import * as make from '@/testing/scheduling/objects';
import { createNode, startReferee } from '@/testing/scheduling/referee';
import { scoresOf } from '.';

const ISLANDS = process.env.NODEDECK_PARITY ? 400 : 80;
/** The scheduler rounds each score, and counts some memory for a pod that asks for none. */
const TOLERANCE = 0.08;
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

/** Gives the island's objects, with the pod that has no node last. */
async function createIsland(api: AdminClient, id: number): Promise<Stored[]> {
  const random = randomLcg(Math.imul(id + 1, 0x9e3779b1));
  const pick = <Item>(...items: Item[]) => items[Math.floor(random() * items.length)];
  const namespace = `island-${id}`;
  const term = () => make.term(pick(make.HOSTNAME, make.ZONE), { app: pick('api', 'api', 'db') });
  const preferred = () => ({ [PREFERRED]: [{ weight: pick(1, 10, 100), podAffinityTerm: term() }] });
  const spread = () => ({ ...term(), maxSkew: pick(1, 2), whenUnsatisfiable: 'ScheduleAnyway' });
  const preferences = () =>
    pick<object>(
      {},
      {},
      { affinity: { podAffinity: preferred() } },
      { affinity: { podAntiAffinity: preferred() } },
      make.spread(spread()),
    );

  await api.create(make.namespace(namespace));
  const nodes: Stored[] = [];
  for (const index of range(4)) {
    const zone = pick('a', 'a', 'b', 'b', 'c', undefined);
    const labels = { island: namespace, ...(zone && { [make.ZONE]: `${namespace}-${zone}` }) };
    // The first is sometimes out of the running, and its pods still count for its zone.
    const unschedulable = index === 0 && pick(true, false);
    nodes.push(await createNode(api, make.node(`${namespace}-${index}`, labels, { unschedulable })));
  }

  const siblings = pick(0, 1, 2, 3);
  const labels = { app: 'api' };
  const template = { metadata: { labels }, spec: make.pod('api').spec };
  const { apiVersion, kind, metadata } = await api.create(
    make.object(
      'apps/v1',
      'ReplicaSet',
      { name: 'api', namespace },
      { spec: { replicas: siblings + 1, selector: { matchLabels: labels }, template } },
    ),
  );
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  const replica = {
    namespace,
    labels,
    metadata: { ownerReferences },
    cpu: '100m',
    nodeSelector: { island: namespace },
    ...preferences(),
  };
  const nodeName = () => pick(...nodes).metadata.name;
  const pods = [
    ...range(3).map((index) =>
      make.pod(`db-${index}`, {
        namespace,
        labels: { app: 'db' },
        cpu: pick('100m', '400m', '1'),
        nodeName: nodeName(),
        ...pick({}, {}, preferences(), make.near(term())),
      }),
    ),
    ...range(siblings).map((index) => make.pod(`api-${index}`, { ...replica, nodeName: nodeName() })),
    make.pod('probe', replica),
  ];
  return [...nodes, ...(await Promise.all(pods.map((pod) => api.create(pod))))];
}

test('kube-scheduler gives each pod the node that scores best', async () => {
  const { api, startControllers } = await startReferee();
  const islands = await Promise.all(range(ISLANDS).map((id) => createIsland(api, id)));
  startControllers();
  const probes = async () =>
    (await api.list('v1', 'Pod', { namespace: '' }))
      .map(toPod)
      .filter(({ name, node }) => name === 'probe' && node);
  await expect.poll(probes).toHaveLength(ISLANDS);
  const chosen = new Map((await probes()).map(({ namespace, node }) => [namespace, node]));

  const wrong = islands.flatMap((objects) => {
    const probe = toPod(objects.at(-1));
    const scheduler = make.schedulerOf(objects);
    const nodes = scheduler.feasibleNodes(probe, Infinity);
    const scores = scoresOf(probe, nodes, scheduler.state);
    const node = chosen.get(probe.namespace);
    const score = scores[nodes.findIndex(({ host }) => host.name === node)];
    return score >= Math.max(...scores) - TOLERANCE
      ? []
      : { node, nodes: nodes.map(({ host }) => host.name), scores };
  });
  expect(wrong).toEqual([]);
});
