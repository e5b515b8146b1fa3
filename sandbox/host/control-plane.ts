import { mkdir, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:https';
import { join } from 'node:path';
import type { Binaries, Program } from '@/sandbox/binaries/programs';
import { type Authority, createAuthority, type KeyPair } from '@/sandbox/host/certificates';
import * as flags from '@/sandbox/host/flags';
import { freePort, listen } from '@/sandbox/host/ports';
import type { Daemon, Workspace } from '@/sandbox/host/workspace';
import { KubeClient } from '@/sandbox/kube/client';
import { renderKubeconfig } from '@/sandbox/kube/kubeconfig';
import type { ClusterName } from '@/sandbox/protocol';
import { waitFor } from '@/sandbox/wait';

/** The real Kubernetes programs of one cluster. */
export interface ControlPlane {
  name: ClusterName;
  client: KubeClient;
  authority: Authority;
  serving: KeyPair;
  port: number;
  etcdPort: number;
  kubeconfig: string;
  kubeconfigPath: string;
  /** Receives a CONNECT request whenever the API server calls a node. */
  nodeTunnel: Server;
  startApiServer(): Promise<void>;
  stopApiServer(): Promise<void>;
  restartEtcd(): Promise<void>;
  /** The garbage collector is slow to notice new kinds, so install CRDs before this. */
  startControllers(moreSchedulerFlags?: string[]): void;
}

export async function startControlPlane(
  name: ClusterName,
  workspace: Workspace,
  binaries: Binaries,
  /** For etcd's data, where it should outlive the workspace. */
  dataFolder?: string,
): Promise<ControlPlane> {
  const folder = join(workspace.folder, name);
  const files = {
    ca: join(folder, 'ca.crt'),
    cert: join(folder, 'server.crt'),
    key: join(folder, 'server.key'),
    egress: join(folder, 'egress.json'),
    data: dataFolder ?? join(folder, 'etcd'),
    kubeconfig: join(workspace.folder, `${name}.kubeconfig`),
  };
  const ports = { etcd: await freePort(), etcdPeer: await freePort(), apiServer: await freePort() };
  const layout = { files, ports };

  const authority = await createAuthority(`${name}-ca`);
  const serving = await authority.issueServer();
  const admin = await authority.issueClient('admin', ['system:masters']);
  const connection = { server: flags.loopbackUrl(ports.apiServer), ca: authority.cert, ...admin };
  const kubeconfig = renderKubeconfig(name, connection);
  const nodeTunnel = createServer({ ...serving, ca: authority.cert, requestCert: true });

  await mkdir(folder);
  await writeFile(files.ca, authority.cert);
  await writeFile(files.cert, serving.cert);
  await writeFile(files.key, serving.key, { mode: 0o600 });
  await writeFile(files.kubeconfig, kubeconfig, { mode: 0o600 });
  await writeFile(files.egress, JSON.stringify(flags.egressConfiguration(layout, await listen(nodeTunnel))));

  const client = new KubeClient(connection);
  const run = (program: Program, args: string[]): Daemon =>
    workspace.daemon(binaries[program], args, join(folder, `${program}.log`));

  let apiServer: Daemon | undefined;
  async function startApiServer(): Promise<void> {
    apiServer ??= run('kube-apiserver', flags.apiServerFlags(layout));
    await waitFor(`the API server of ${name}`, () => client.request('GET', '/readyz'));
  }

  let etcd = run('etcd', flags.etcdFlags(layout));
  await startApiServer();

  return {
    name,
    client,
    authority,
    serving,
    port: ports.apiServer,
    etcdPort: ports.etcd,
    kubeconfig,
    kubeconfigPath: files.kubeconfig,
    nodeTunnel,
    startApiServer,
    async stopApiServer() {
      await apiServer?.stop();
      apiServer = undefined;
    },
    async restartEtcd() {
      await etcd.stop();
      etcd = run('etcd', flags.etcdFlags(layout));
      await startApiServer();
    },
    startControllers(moreSchedulerFlags = []) {
      run('kube-scheduler', [...flags.schedulerFlags(layout), ...moreSchedulerFlags]);
      run('kube-controller-manager', flags.controllerManagerFlags(layout));
    },
  };
}
