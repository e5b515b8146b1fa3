// Nodes that are lost, and pods that find none.
import { stringify } from 'yaml';
import { SIMULATE } from '@/sandbox/annotations';
import { AUTOSCALER_MAX, AUTOSCALER_MIN } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import { conditionOf, isFalse } from '@/sandbox/kube/conditions';
import type { Node } from '@/sandbox/kube/core';
import { backdate, edit, minutesAgo, type Stage } from '@/sandbox/seed/incidents/stage';
import { waitFor } from '@/sandbox/wait';

const autoscaled = (min: number, max: number): object => ({
  metadata: { annotations: { [AUTOSCALER_MIN]: `${min}`, [AUTOSCALER_MAX]: `${max}` } },
});

export async function suspendedRepair(stage: Stage): Promise<void> {
  const { store, workload } = stage;
  const [machine] = await stage.addReadyGroup('cache', 2, {}, true);
  await stage.runPod(machine, { name: 'sessions' });
  const nodeWith = (status: string): Promise<Node> =>
    waitFor(`a node of cache to be ${status}`, () => {
      const node = workload.get<Node>('Node', undefined, machine.metadata.name);
      return conditionOf(node, 'Ready')?.status === status ? node : undefined;
    });
  await edit(workload, await nodeWith('True'), {
    metadata: { annotations: { [SIMULATE.nodeReady]: 'Unknown' } },
  });
  await backdate(workload, await nodeWith('Unknown'), 30);
  await stage.until<Machine>('Machine', 'cache', (each) => isFalse(each, 'HealthCheckSucceeded'));
  const suspended = await stage.until('MachineHealthCheck', 'cache', (check) =>
    isFalse(check, 'RemediationAllowed'),
  );
  await backdate(store, suspended, 25);
}

export async function autoscalerMaximum(stage: Stage): Promise<void> {
  await stage.addReadyGroup('ci', 1, autoscaled(1, 1));
  await stage.deploy('ci', { id: 'ci/runner', kind: 'StatefulSet', replicas: 3, requests: ['1500m', '2Gi'] });
}

/** No autoscaler runs here. This is the report that one would write, without the time that would outdate it. */
export async function autoscalerBackoff(stage: Stage): Promise<void> {
  await stage.addGroup('spot', 0, autoscaled(0, 10));
  const backoffInfo = { errorCode: 'timeout', errorMessage: 'Nodes failed to register within 15m0s' };
  const group = {
    name: `MachineDeployment/${stage.shape.namespace}/spot`,
    health: { status: 'Healthy', cloudProviderTarget: 0, minSize: 0, maxSize: 10 },
    scaleUp: { status: 'Backoff', backoffInfo, lastTransitionTime: minutesAgo(4) },
  };
  await stage.workload.client.create({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'cluster-autoscaler-status', namespace: 'kube-system' },
    data: { status: stringify({ autoscalerStatus: 'Running', nodeGroups: [group] }) },
  });
}

/** An empty group with the label that `analytics/train-model` asks for, and a taint that it does not tolerate. */
export async function untoleratedTaint(stage: Stage): Promise<void> {
  await stage.addGroup('gpu', 0);
  const nodeRegistration = {
    kubeletExtraArgs: [{ name: 'node-labels', value: 'accelerator=a100' }],
    taints: [{ key: 'nvidia.com/gpu', value: 'present', effect: 'NoSchedule' }],
  };
  const { store, shape } = stage;
  const bootstrap = await waitFor('the template of gpu', () =>
    store.get('KubeadmConfigTemplate', shape.namespace, `${shape.name}-gpu`),
  );
  await edit(store, bootstrap, { spec: { template: { spec: { joinConfiguration: { nodeRegistration } } } } });
}
