import { expect, test } from 'vitest';
import { unfinishedOf } from '@/lib/features/rollouts/unfinished';
import { groupsOf } from './group';
import { awaitsController } from './progress';

const apiVersion = 'cluster.x-k8s.io/v1beta2';

test.each([
  ['has seen the edit', { observedGeneration: 2 }, false, undefined],
  ['is behind', { observedGeneration: 1 }, true, 'unobserved'],
  ['does not say what it has seen', {}, true, undefined],
])('a controller that %s, for a guard and for a wait', (_, status, awaited, cause) => {
  const spec = { clusterName: 'prod', replicas: 0 };
  const objects = [
    { apiVersion, kind: 'MachineDeployment', metadata: { name: 'web', generation: 2 }, spec, status },
  ];
  const [group] = groupsOf({ apiVersion, kind: 'Cluster', metadata: { name: 'prod' } }, objects);
  expect(awaitsController(group)).toBe(awaited);
  expect(unfinishedOf({ group, objects }, { machines: [] }, 0)?.cause).toBe(cause);
});
