/** One real API server, which is both the management cluster and the big one. */
import { mkdir } from 'node:fs/promises';
import { freemem, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { locateBinaries } from '@/sandbox/binaries/locate';
import { OFFICIAL_SITES } from '@/sandbox/binaries/releases';
import { startControlPlane, type ControlPlane } from '@/sandbox/host/control-plane';
import { Workspace } from '@/sandbox/host/workspace';
import { base64 } from '@/sandbox/kube/kubeconfig';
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

  const workspace = new Workspace((error) => abort(error.message));
  const { env, platform, arch } = process;
  const run = workspace.run.bind(workspace);
  const binaries = await locateBinaries({
    env,
    platform,
    arch,
    sites: OFFICIAL_SITES,
    run,
    onProgress: console.log,
  });
  const data = keep && resolve(keep, `${nodes}-nodes`);
  if (data) await mkdir(data, { recursive: true, mode: 0o700 });

  env.GOMEMLIMIT ??= `${Math.round((totalmem() * 0.4) / 2 ** 20)}MiB`;
  const plane = await startControlPlane('management', workspace, binaries, data);
  await fill(plane, nodes);
  await putKubeconfig(plane, CLUSTER, plane.kubeconfig);
  return { ...plane, stop: () => workspace.destroy() };
}
