import { expect, test } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import { ago, condition, core, factsOf, JOINED, machine } from '@/testing/diagnosis';
import { toClusterRow } from './cluster-row';

const MEMBER = core('Machine', 'plane-1', {
  metadata: { labels: { 'cluster.x-k8s.io/cluster-name': 'prod', 'cluster.x-k8s.io/control-plane': '' } },
  spec: { clusterName: 'prod', version: 'v1.9.0' },
});

function rowOf(patch: object, others: KubeObject[], plane = [MEMBER]) {
  const cluster = core('Cluster', 'prod', patch);
  const { groups, objects, machines, now } = factsOf([cluster, ...others, ...plane]);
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

test('a cluster without a control plane is in trouble', () => {
  expect(rowOf({}, [machine(JOINED)], []).trouble).toEqual(['It has no control plane']);
});

test('its versions are those of all its machines, the oldest first', () => {
  const { versions } = rowOf({}, [machine(JOINED, { spec: { version: 'v1.99.0' } })]);
  expect([versions[0], versions.at(-1)]).toEqual(['v1.9.0', 'v1.99.0']);
});
