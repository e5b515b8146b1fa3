import { fileURLToPath } from 'node:url';
import type { ApiVersion, Crd } from '@/sandbox/crds/define';
import { installCrds } from '@/sandbox/crds/install';
import { type LaunchOptions, launchSandbox } from '@/sandbox/launch';
import type { ClusterName, GitAccess, Kubeconfigs } from '@/sandbox/protocol';
import { FOLDER_VARIABLE } from '@/sandbox/real/folder';
import { setupOf } from '@/sandbox/scenarios';
import { AdminClient } from '@/testing/admin-client';
import { createIdentity, type Identity, type IdentityOptions } from '@/testing/identities';
import { hasUpstream, upstreamCrds } from '@/testing/upstream';

type Flavour = 'v1beta2' | 'v1beta1' | 'upstream-v1.14' | 'upstream-v1.10';

/** The sets of CRDs that can be tested here: ours, and upstream's when they are at hand. */
export const FLAVOURS: Flavour[] = hasUpstream
  ? ['v1beta2', 'v1beta1', 'upstream-v1.14', 'upstream-v1.10']
  : ['v1beta2', 'v1beta1'];

/** One flavour of each API version, for behaviour that does not turn on the schema's details. */
export const VERSIONS: Flavour[] = hasUpstream ? ['upstream-v1.14', 'v1beta1'] : FLAVOURS;

const repositoryFile = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** How to run the sandbox from its source, whatever the working folder. */
export const FROM_SOURCE = {
  command: [
    process.execPath,
    '--import',
    repositoryFile('node_modules/tsx/dist/loader.mjs'),
    repositoryFile('sandbox/main.ts'),
  ],
  // Several sandboxes share two cores. This takes a third off the processor time of each.
  env: { GOGC: '400', GOMAXPROCS: '1', ...process.env, TSX_TSCONFIG_PATH: repositoryFile('tsconfig.json') },
};

interface TestSandboxOptions extends Pick<
  LaunchOptions,
  'scenario' | 'taintGate' | 'clusterClass' | 'openshift' | 'env'
> {
  flavour?: Flavour;
  /** By default both for `v1beta2`, and only the self-managed one for the other flavours. */
  clusters?: LaunchOptions['clusters'];
}

export interface TestSandbox {
  flavour: Flavour;
  /** The bare version, as in `cluster.x-k8s.io/${apiVersion}`. The vSphere kinds are served at it too. */
  apiVersion: ApiVersion;
  kubeconfigs: Kubeconfigs;
  /** The Cluster that tests should use: fleet/production, or management/management when it is alone. */
  cluster: { namespace: string; name: ClusterName };
  /** Defaults to the namespace of `cluster`. */
  management: AdminClient;
  /** The API server of `cluster`. Defaults to the namespace `default`. */
  workload: AdminClient;
  /** Kills an API server, waits for `whileDown`, and resolves when it is ready again. */
  restartApiServer(options?: { cluster?: ClusterName; whileDown?: () => Promise<unknown> }): Promise<void>;
  restartEtcd(): Promise<void>;
  gitAccess(): Promise<GitAccess | undefined>;
  /** A new identity with the given rights, in the management cluster unless `cluster` names another. */
  createIdentity(options: IdentityOptions & { cluster?: ClusterName }): Promise<Identity>;
  /** Installs or updates CRDs in the management cluster and waits until they are served. */
  installCrd(...crds: Crd[]): Promise<void>;
  stop(): Promise<void>;
}

/** A sandbox of a test's own, which the test must stop. */
export async function startTestSandbox(options: TestSandboxOptions = {}): Promise<TestSandbox> {
  const { flavour = setupOf(options.scenario).apiVersion as Flavour } = options;
  const apiVersion = flavour === 'v1beta1' || flavour === 'upstream-v1.10' ? 'v1beta1' : 'v1beta2';
  const clusters =
    options.clusters ?? (flavour === 'v1beta2' ? setupOf(options.scenario).clusters : 'management');
  const folders = flavour.startsWith('upstream')
    ? [flavour.replace('upstream', 'cluster-api'), 'providers/vsphere']
    : [];
  const crds = folders.flatMap((folder) => upstreamCrds(folder, apiVersion));
  const { kubeconfigs, call, stop } = await launchSandbox({
    ...FROM_SOURCE,
    // Beside real controllers, the older API is still simulated.
    ...(apiVersion === 'v1beta1' && { env: { ...FROM_SOURCE.env, [FOLDER_VARIABLE]: '' } }),
    ...options,
    apiVersion,
    clusters,
    crds,
  });

  const cluster: TestSandbox['cluster'] = kubeconfigs.production
    ? { namespace: 'fleet', name: 'production' }
    : { namespace: 'management', name: 'management' };
  const management = new AdminClient(kubeconfigs.management, cluster.namespace);
  const workload = new AdminClient(kubeconfigs.production ?? kubeconfigs.management);

  return {
    flavour,
    apiVersion,
    kubeconfigs,
    cluster,
    management,
    workload,
    stop,
    installCrd: (...added) => installCrds(management.kube, added),
    async restartApiServer({ cluster = 'management', whileDown } = {}) {
      await call('stopApiServer', { cluster });
      try {
        await whileDown?.();
      } finally {
        await call('startApiServer', { cluster });
      }
    },
    gitAccess: () => call('gitAccess', {}),
    restartEtcd: () => call('restartEtcd', { cluster: 'management' }),
    createIdentity: ({ cluster = 'management', ...identity }) =>
      createIdentity(
        cluster === 'management' ? management : workload,
        (user, groups) => call('issueCertificate', { cluster, user, groups }),
        identity,
      ),
  };
}

const shared = new Map<string, Promise<TestSandbox>>();

/**
 * The sandbox that all tests of this process share. It starts on first use and ends with the process.
 * Make your own groups in it, and leave the seeded ones as you found them.
 */
export function sharedSandbox(flavour: Flavour = 'v1beta2', variant?: 'clusterclass'): Promise<TestSandbox> {
  const key = `${flavour} ${variant}`;
  const sandbox =
    shared.get(key) ?? startTestSandbox({ flavour, scenario: variant, clusters: variant && 'management' });
  shared.set(key, sandbox);
  return sandbox;
}
