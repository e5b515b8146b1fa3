// Nodes that are lost, and pods that find none.
import { stringify } from 'yaml';
import { SIMULATE } from '@/sandbox/annotations';
import { AUTOSCALER_MAX, AUTOSCALER_MIN } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import { conditionOf, isFalse } from '@/sandbox/kube/conditions';
import type { Node } from '@/sandbox/kube/core';
import { backdate, edit, minutesAgo, type IncidentCluster } from './incident-cluster';
import { waitFor } from '@/sandbox/wait';

const autoscaled = (min: number, max: number): object => ({
  metadata: { annotations: { [AUTOSCALER_MIN]: `${min}`, [AUTOSCALER_MAX]: `${max}` } },
});

export async function suspendedRepair(cluster: IncidentCluster): Promise<void> {
  const { store, workload } = cluster;
  const [machine] = await cluster.addReadyGroup('cache', 2, {}, true);
  await cluster.runPod(machine, { name: 'sessions' });
  const nodeWith = (status: string): Promise<Node> =>
    waitFor(`a node of cache to be ${status}`, () => {
      const node = workload.get<Node>('Node', undefined, machine.metadata.name);
      return conditionOf(node, 'Ready')?.status === status ? node : undefined;
    });
  await edit(workload, await nodeWith('True'), {
    metadata: { annotations: { [SIMULATE.nodeReady]: 'Unknown' } },
  });
  await backdate(workload, await nodeWith('Unknown'), 30);
  await cluster.waitForObject<Machine>('Machine', 'cache', (each) => isFalse(each, 'HealthCheckSucceeded'));
  const suspended = await cluster.waitForObject('MachineHealthCheck', 'cache', (check) =>
    isFalse(check, 'RemediationAllowed'),
  );
  await backdate(store, suspended, 25);
}

export async function autoscalerMaximum(cluster: IncidentCluster): Promise<void> {
  await cluster.addReadyGroup('ci', 1, autoscaled(1, 1));
  await cluster.deploy('ci', {
    id: 'ci/runner',
    kind: 'StatefulSet',
    replicas: 3,
    requests: ['1500m', '2Gi'],
  });
}

/** No autoscaler runs here. This is the report that one would write, without the time that would outdate it. */
export async function autoscalerBackoff(cluster: IncidentCluster): Promise<void> {
  await cluster.addGroup('spot', 0, autoscaled(0, 10));
  const backoffInfo = { errorCode: 'timeout', errorMessage: 'Nodes failed to register within 15m0s' };
  const group = {
    name: `MachineDeployment/${cluster.shape.namespace}/spot`,
    health: { status: 'Healthy', cloudProviderTarget: 0, minSize: 0, maxSize: 10 },
    scaleUp: { status: 'Backoff', backoffInfo, lastTransitionTime: minutesAgo(4) },
  };
  await cluster.workload.client.create({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'cluster-autoscaler-status', namespace: 'kube-system' },
    data: { status: stringify({ autoscalerStatus: 'Running', nodeGroups: [group] }) },
  });
}

/** An empty group with the label that `analytics/train-model` asks for, and a taint that it does not tolerate. */
export async function untoleratedTaint(cluster: IncidentCluster): Promise<void> {
  await cluster.addGroup('gpu', 0);
  const nodeRegistration = {
    kubeletExtraArgs: [{ name: 'node-labels', value: 'accelerator=a100' }],
    taints: [{ key: 'nvidia.com/gpu', value: 'present', effect: 'NoSchedule' }],
  };
  const { store, shape } = cluster;
  const bootstrap = await waitFor('the template of gpu', () =>
    store.get('KubeadmConfigTemplate', shape.namespace, `${shape.name}-gpu`),
  );
  await edit(store, bootstrap, { spec: { template: { spec: { joinConfiguration: { nodeRegistration } } } } });
}
