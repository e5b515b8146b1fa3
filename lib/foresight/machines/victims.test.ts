import { expect, test } from 'vitest';
import { groupsOf } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { scaleDownVictims } from './victims';

const apiVersion = 'cluster.x-k8s.io/v1beta2';
const cluster = { apiVersion, kind: 'Cluster', metadata: { name: 'prod', namespace: 'fleet' } };

/** Machines a, b and c, made in these seconds, of which one is to go. */
function victims(order: string, seconds: number[]) {
  const spec = { clusterName: 'prod', deletion: { order } };
  const objects = [
    { apiVersion, kind: 'MachineDeployment', metadata: { name: 'web', namespace: 'fleet' }, spec },
  ];
  const machines = seconds.map(
    (second, index) =>
      ({ name: 'abc'[index], ready: true, createdAt: `2026-01-01T00:00:0${second}Z` }) as Machine,
  );
  const [group] = groupsOf(cluster, objects);
  return (
    group && scaleDownVictims({ group, objects }, { machines, deleted: [] }, 1, 2)?.map(({ name }) => name)
  );
}

test.each([
  ['Oldest', [2, 1, 2], ['b']],
  ['Newest', [1, 1, 2], ['c']],
  ['Random', [1, 1, 1], ['a']],
  ['Oldest', [1, 1, 2], undefined],
  ['Newest', [2, 1, 2], undefined],
])('%s among machines of the seconds %j takes %j', (order, seconds, names) => {
  expect(victims(order, seconds)).toEqual(names);
});
