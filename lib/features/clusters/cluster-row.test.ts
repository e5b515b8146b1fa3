import { expect, test } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import { ago, condition, core, factsOf, JOINED, machine } from '@/testing/diagnosis';
import { toClusterRow } from './cluster-row';

function rowOf(patch: object, others: KubeObject[]) {
  const cluster = core('Cluster', 'prod', patch);
  const { groups, objects, machines, now } = factsOf([cluster, ...others]);
  return toClusterRow(cluster, groups, objects, machines, now);
}

test('a cluster at rest has no status', () => {
  expect(rowOf({}, [machine(JOINED)])).toMatchObject({ statuses: [], trouble: [], activity: [] });
});

test('trouble comes before activity, and each keeps its sentences', () => {
  const patch = {
    metadata: { deletionTimestamp: ago(1) },
    spec: { paused: true },
    status: { conditions: [condition('RemoteConnectionProbe', 'False')] },
  };
  const down = machine(JOINED, { status: { conditions: [condition('NodeReady', 'False')] } });
  expect(rowOf(patch, [down])).toMatchObject({
    statuses: [
      { kind: 'unreachable', severity: 'error', subjects: [{ kind: 'Cluster', name: 'prod' }] },
      { kind: 'nodes-not-ready', severity: 'error', params: { nodes: 1 } },
      { kind: 'deleting', severity: 'info' },
      { kind: 'frozen', severity: 'info' },
    ],
    trouble: ['Cluster API cannot reach it', '1 node not Ready'],
    activity: ['Deleting', 'Frozen'],
  });
});

test("a group's error and its activity are shown under its name", () => {
  const subjects = [{ kind: 'MachineDeployment', namespace: 'fleet', name: 'web' }];
  expect(rowOf({}, [machine()])).toMatchObject({
    statuses: [
      { kind: 'group-notice', subjects, params: { notice: { kind: 'ProgressDeadlineExceeded' } } },
      { kind: 'group-activity', subjects, params: { activity: 'scaling-up' } },
    ],
    trouble: ['web: ProgressDeadlineExceeded: no machine has made progress for 10 h.'],
    activity: ['web: Scaling up'],
  });
});
