/** One real API server, which is both the management cluster and the big one. */
import { mkdir } from 'node:fs/promises';
import { freemem, totalmem } from 'node:os';
import { resolve } from 'node:path';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { base64 } from '@/sandbox/kube/kubeconfig';
import { startBareCluster } from '@/testing/bare-cluster';
import { fill } from './fill';
import { CLUSTER } from './shape';

const RESERVE_BYTES = 4 * 2 ** 30;

function abort(message: string): never {
  console.error(message);
  // The workspace's janitor ends the servers.
  process.exit(1);
}

export async function putKubeconfig(
  { client }: ControlPlane,
  { name, namespace }: typeof CLUSTER,
  kubeconfig: string,
): Promise<void> {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: `${name}-kubeconfig`, namespace } };
  const path = await client.pathOf({ ...secret, ...secret.metadata });
  const body = { ...secret, data: { value: base64(kubeconfig) } };
  await client.request('PATCH', `${path}?fieldManager=bench`, body, 'application/apply-patch+yaml');
}

export async function startBigCluster(
  nodes: number,
  keep: string | undefined,
): Promise<ControlPlane & { stop(): Promise<void> }> {
  setInterval(() => {
    if (freemem() < RESERVE_BYTES)
      abort('Stopped, because less than 4 GB of memory is free. Try fewer --nodes.');
  }, 1_000).unref();

  const data = keep && resolve(keep, `${nodes}-nodes`);
  if (data) await mkdir(data, { recursive: true, mode: 0o700 });

  // At the large size both the API server and kubectl grow to this limit, and etcd needs room beside them.
  process.env.GOMEMLIMIT ??= `${Math.round(totalmem() / 3 / 2 ** 20)}MiB`;
  const plane = await startBareCluster(data);
  await fill(plane, nodes);
  await putKubeconfig(plane, CLUSTER, plane.kubeconfig);
  return plane;
}
