import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Flags } from './flags';

const SERVICE_ACCOUNT_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

/** Where the management cluster comes from. No files means the pod's ServiceAccount. */
export type ClusterSource =
  { kind: 'kubeconfig'; files: string[] } | { kind: 'sandbox'; announcement: string; missing?: string };

/** A shell leaves the tilde in `--kubeconfig=~/file` as it is. */
function absolute(file: string, home: string): string {
  return path.resolve(file.startsWith('~/') ? path.join(home, file.slice(2)) : file);
}

/** The console and the command line share it, by the XDG convention. */
export function stateFolderOf(env: Partial<NodeJS.ProcessEnv>): string {
  return path.join(env.XDG_STATE_HOME || path.join(env.HOME ?? homedir(), '.local', 'state'), 'nodedeck');
}

function hasContent(file: string): boolean {
  return existsSync(file) && statSync(file).size > 0;
}

/** Looks where kubectl looks, in its order, and like kubectl passes over missing files that no flag named. */
export function chooseSource(
  flags: Pick<Flags, 'kubeconfig' | 'context' | 'sandbox' | 'scenario'>,
  env: Partial<NodeJS.ProcessEnv>,
  serviceAccountToken = SERVICE_ACCOUNT_TOKEN,
): ClusterSource {
  if (flags.sandbox || flags.scenario) return { kind: 'sandbox', announcement: 'Starting the sandbox.' };
  const home = env.HOME ?? homedir();
  if (flags.kubeconfig) return { kind: 'kubeconfig', files: [absolute(flags.kubeconfig, home)] };

  const listed = (env.KUBECONFIG?.trim() || '~/.kube/config').split(path.delimiter).filter(Boolean);
  const places = [...new Set(listed.map((file) => absolute(file, home)))];
  const files = places.filter(hasContent);
  if (files.length > 0) return { kind: 'kubeconfig', files };

  const missing = `There is no kubeconfig at ${places.join(' or ')}`;
  if (flags.context)
    throw new Error(`${missing}, so --context has nothing to choose from. Name one with --kubeconfig.`);
  if (env.KUBERNETES_SERVICE_HOST && existsSync(serviceAccountToken))
    return { kind: 'kubeconfig', files: [] };
  return { kind: 'sandbox', announcement: `${missing}, so Nodedeck starts its sandbox.`, missing };
}
