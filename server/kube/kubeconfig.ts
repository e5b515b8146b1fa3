import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import path from 'node:path';
import type { Settings } from '@/server/settings';
import { errorCode, errorMessage } from './error';
import { parseKubeconfig, type Kubeconfig } from './kubeconfig-file';
import { readTlsFiles, readToken, toTarget, whyUnreadable, type Target } from './target';
import { DEFAULT_TUNING } from './tuning';

export interface Context {
  name: string;
  namespace: string;
  target: Target;
}

/** Throws one clear line unless every context that the settings name can be used. Contacts nobody. */
export function checkKubeconfig({
  kubeconfigFiles,
  context,
  workloadContexts,
}: Pick<Settings, 'kubeconfigFiles' | 'context' | 'workloadContexts'>): void {
  loadContext(kubeconfigFiles, context);
  for (const [cluster, name] of Object.entries(workloadContexts)) {
    try {
      loadContext(kubeconfigFiles, name);
    } catch (error) {
      throw new Error(`--workload-context ${cluster}: ${errorMessage(error)}`);
    }
  }
}

/** The named context, else the current one. Without files, the pod's ServiceAccount. */
export function loadContext(
  files: string[],
  name?: string,
  serviceAccountDirectory = DEFAULT_TUNING.serviceAccountDirectory,
): Context {
  const config = files.length > 0 ? mergeFiles(files) : podConfig(serviceAccountDirectory);
  const chosen = name || config['current-context'];
  const known = [...new Set(config.contexts.map((entry) => entry.name))];
  if (known.length === 0) throw new Error(`The kubeconfig ${files.join(', ')} has no contexts.`);
  if (!chosen || !known.includes(chosen)) {
    const problem = chosen
      ? `no context ${JSON.stringify(chosen)}`
      : 'no current-context, so --context is needed';
    throw new Error(`The kubeconfig has ${problem}. Choose one of: ${known.join(', ')}.`);
  }
  try {
    const { namespace = 'default', cluster, user } = entriesOf(config, chosen);
    const target = toTarget(cluster, user);
    readTlsFiles(target);
    readToken(target.user);
    return { name: chosen, namespace, target };
  } catch (error) {
    throw new Error(`The context "${chosen}" cannot be used: ${errorMessage(error)}`);
  }
}

/** Of entries with one name the first counts, which is kubectl's rule for merged files. */
export function entriesOf(
  { contexts, clusters, users }: Kubeconfig,
  contextName: string | undefined,
): Pick<Target, 'cluster' | 'user'> & { namespace?: string } {
  const context = contexts.find((entry) => entry.name === contextName)?.context;
  if (!context) throw new Error('it has no current context.');
  const cluster = clusters.find((entry) => entry.name === context.cluster)?.cluster;
  if (!cluster) throw new Error(`its cluster "${context.cluster ?? ''}" is not defined.`);
  const user = context.user ? users.find((entry) => entry.name === context.user)?.user : {};
  if (!user) throw new Error(`its user "${context.user}" is not defined.`);
  return { cluster, user, namespace: context.namespace };
}

function mergeFiles(files: string[]): Kubeconfig {
  const configs = files.flatMap((file) => readFile(file) ?? []);
  if (configs.length === 0) throw new Error(`The kubeconfig ${files.join(', ')} does not exist.`);
  return {
    'current-context': configs.map((config) => config['current-context']).find(Boolean),
    clusters: configs.flatMap((config) => config.clusters),
    users: configs.flatMap((config) => config.users),
    contexts: configs.flatMap((config) => config.contexts),
  };
}

function readFile(file: string): Kubeconfig | undefined {
  const origin = `The kubeconfig ${file}`;
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw new Error(`${origin} ${whyUnreadable(error)}.`);
  }
  const config = parseKubeconfig(bytes, origin);
  const beside = (relative: string): string => path.resolve(path.dirname(file), relative);
  for (const { cluster } of config.clusters) {
    cluster['certificate-authority'] &&= beside(cluster['certificate-authority']);
  }
  for (const { user } of config.users) {
    for (const field of ['client-certificate', 'client-key', 'tokenFile'] as const) {
      user[field] &&= beside(user[field]);
    }
    // A bare command name is looked up in PATH.
    if (user.exec?.command && /[\\/]/.test(user.exec.command)) user.exec.command = beside(user.exec.command);
  }
  return config;
}

function podConfig(directory: string): Kubeconfig {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  if (!host) throw new Error('There is no kubeconfig, and this is not a pod. Pass --kubeconfig FILE.');
  const name = 'in-cluster';
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const namespaceFile = `${directory}/namespace`;
  const namespace = existsSync(namespaceFile) ? readFileSync(namespaceFile, 'utf8').trim() : undefined;
  return {
    'current-context': name,
    clusters: [{ name, cluster: { server, 'certificate-authority': `${directory}/ca.crt` } }],
    users: [{ name, user: { tokenFile: `${directory}/token` } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
  };
}
