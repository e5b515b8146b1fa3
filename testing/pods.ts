import { waitFor } from '@/sandbox/wait';
import type { AdminClient, Stored } from '@/testing/admin-client';
import { unique } from '@/testing/unique';

/** Puts a pod on a node, in the client's namespace, and waits for the kubelet. Its label `app` is its name. */
export async function runPod(
  workload: AdminClient,
  nodeName: string,
  annotations: Record<string, string> = {},
): Promise<Stored> {
  const name = unique('pod');
  await workload.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { app: name }, annotations },
    spec: { nodeName, containers: [{ name: 'app', image: 'app:1' }] },
  });
  return waitFor(`${name} to start`, async () => {
    const pod = await workload.get('v1', 'Pod', name);
    return pod.status.containerStatuses ? pod : undefined;
  });
}
