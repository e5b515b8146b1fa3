import { expect, it } from 'vitest';
import { toMachine, type Machine } from '@/lib/capi/machine';
import { withValue, type Path } from '@/lib/base/path';
import { historyUpdates } from './ended-revisions';

const ref = { namespace: 'fleet', name: 'production' };
const apiVersion = 'cluster.x-k8s.io/v1beta2';
const cluster = { apiVersion, kind: 'Cluster', metadata: ref };
const web = {
  apiVersion,
  kind: 'MachineDeployment',
  metadata: { name: 'web', namespace: 'fleet', generation: 3 },
  spec: { clusterName: 'production', replicas: 2, template: { spec: { version: 'v1.34.3' } } },
  status: { observedGeneration: 3 },
};
const machine = (facts: Partial<Machine> = {}): Machine => ({
  ...toMachine({ apiVersion, kind: 'Machine', metadata: { name: 'web-1' } }),
  group: { role: 'worker', object: 'web' },
  version: 'v1.34.3',
  ready: true,
  ...facts,
});
const VERSION = ['spec', 'template', 'spec', 'version'];

function updates(path: Path, value: unknown, machines: Machine[] = [], group = web) {
  const snapshot = { ref, objects: [cluster, group], machines, schemas: {}, unreadable: {} };
  return historyUpdates(snapshot, [cluster, withValue(group, path, value)]);
}

it.each<[Path, unknown]>([
  [['spec', 'replicas'], 5],
  [['spec', 'paused'], true],
  [['spec', 'rollout', 'after'], '2026-01-01T00:00:00Z'],
  [['spec', 'template', 'metadata', 'labels', 'tier'], 'web'],
])('ends no revision with %j', (path, value) => {
  expect(updates(path, value)).toEqual([]);
});

it.each<[string, Partial<Machine>, boolean]>([
  ['is Ready too', {}, true],
  ['is not Ready', { ready: false }, false],
  ['is from an earlier revision', { outdated: true }, false],
  ['waits for its upgrade', { version: 'v1.33.0' }, false],
  ['is being deleted', { deletedAt: '2026-01-01T00:00:00Z' }, false],
  ['belongs to another group', { group: { role: 'worker', object: 'db' } }, false],
])('judges a revision whose second machine %s', (_, facts, fullyReady) => {
  expect(updates(VERSION, 'v1.34.4', [machine(), machine(facts)])).toMatchObject([{ ended: { fullyReady } }]);
});

it('gives no credit to a revision that Cluster API has not seen, as during a freeze', () => {
  const unseen = withValue(web, ['metadata', 'generation'], 4);
  expect(updates(VERSION, 'v1.34.4', [machine(), machine()], unseen)).toMatchObject([
    { ended: { fullyReady: false } },
  ]);
});
