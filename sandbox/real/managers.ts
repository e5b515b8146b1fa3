// Cluster API's own managers, in place of most of `capi/` and `admission/`.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { once } from 'node:events';
import type { Crd } from '@/sandbox/crds/define';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { loopbackUrl } from '@/sandbox/host/flags';
import { freePort, LOOPBACK } from '@/sandbox/host/ports';
import type { Workspace } from '@/sandbox/host/workspace';
import { isObject } from '@/sandbox/kube/json';
import { base64 } from '@/sandbox/kube/kubeconfig';
import type { KubeObject } from '@/sandbox/kube/object';
import { runConfined } from '@/sandbox/real/confine';
import type { ManagerRelease } from '@/sandbox/real/folder';
import { waitFor } from '@/sandbox/wait';

export interface Managers {
  crds: Crd[];
  /** Call it once the CRDs are served. It resolves when the webhooks answer and are registered. */
  start(): Promise<void>;
}

interface ManagerOptions {
  workspace: Workspace;
  /** The management cluster first. */
  planes: [ControlPlane, ...ControlPlane[]];
  taintGate: boolean;
  /** Where the development provider serves its cluster. With it, the two kubeadm controllers run in full. */
  inMemoryPort?: number;
}

/** Turns every reference to the manager's Service, for admission and for conversion, into its address here. */
function readdress(manifest: KubeObject, port: number, ca: string): KubeObject {
  return JSON.parse(JSON.stringify(manifest), (key, value: unknown) =>
    key === 'clientConfig' && isObject(value) && isObject(value.service)
      ? { url: `${loopbackUrl(port)}${String(value.service.path)}`, caBundle: base64(ca) }
      : value,
  ) as KubeObject;
}

function flagsOf(
  { name }: ManagerRelease,
  { planes, taintGate, inMemoryPort }: ManagerOptions,
  port: number,
  certificates: string,
): string[] {
  return [
    `--kubeconfig=${planes[0].kubeconfigPath}`,
    `--webhook-port=${port}`,
    `--webhook-cert-dir=${certificates}`,
    '--health-addr=0',
    '--diagnostics-address=0',
    `--feature-gates=ClusterTopology=true,MachineTaintPropagation=${taintGate},KubeadmBootstrapFormatIgnition=true`,
    // The two kubeadm controllers need etcd members and hosts. This leaves just their webhooks at work.
    ...(name === 'core' || inMemoryPort ? [] : ['--watch-filter=nothing']),
  ];
}

async function answers(port: number, ca: string): Promise<boolean> {
  const socket = connect({ host: LOOPBACK, port, ca });
  await once(socket, 'secureConnect').finally(() => socket.destroy());
  return true;
}

async function prepare(part: ManagerRelease, host: ManagerOptions): Promise<Managers> {
  const { workspace, planes, inMemoryPort } = host;
  const inMemory = inMemoryPort ? [inMemoryPort] : [];
  const isProvider = part.name === 'development';
  const [{ authority, serving, client }] = planes;
  const port = await freePort();
  const ofKind = (ending: string): KubeObject[] =>
    part.manifests
      .filter(({ kind }) => kind.endsWith(ending))
      .map((manifest) => readdress(manifest, port, authority.cert));
  return {
    crds: ofKind('CustomResourceDefinition') as Crd[],
    async start() {
      const certificates = join(workspace.folder, part.name);
      await mkdir(certificates);
      await writeFile(join(certificates, 'tls.crt'), serving.cert);
      await writeFile(join(certificates, 'tls.key'), serving.key, { mode: 0o600 });
      runConfined(workspace, {
        program: part.manager,
        args: flagsOf(part, host, port, certificates),
        env: { POD_IP: LOOPBACK },
        serves: [port, ...(isProvider ? inMemory : [])],
        calls: [...planes.map((plane) => plane.port), ...(isProvider ? [] : inMemory)],
      });
      await waitFor(`the webhooks of the ${part.name} manager`, () => answers(port, authority.cert));
      for (const configuration of ofKind('WebhookConfiguration')) await client.create(configuration);
    },
  };
}

export async function prepareManagers(parts: ManagerRelease[], host: ManagerOptions): Promise<Managers> {
  const prepared = await Promise.all(parts.map((part) => prepare(part, host)));
  return {
    crds: prepared.flatMap(({ crds }) => crds),
    start: async () => void (await Promise.all(prepared.map((each) => each.start()))),
  };
}
