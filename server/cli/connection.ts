/** How a subcommand reaches its cluster: as the console does, but with no web server and no sandbox. */
import { CLUSTER } from '@/lib/capi/api';
import { clusterKey, isLocal, LOCAL_CLUSTER, type ClusterRef } from '@/lib/kube/cluster-ref';
import { nameList } from '@/lib/base/text';
import type { Session } from '@/server/fleet/session';
import { createFleet } from '@/server/fleet/fleet';
import { isKubeError } from '@/server/kube/error';
import { checkKubeconfig } from '@/server/kube/kubeconfig';
import { settingsSchema } from '@/server/settings';
import type { Environment } from './flag';
import type { ConnectionFlags, Flags } from './flags';
import { withTokens } from './repositories';
import { chooseSource, stateFolderOf } from './source';

/** Other flags that are named like a setting, such as `readOnly`, reach it too. */
export function openSession(
  flags: ConnectionFlags & Partial<Pick<Flags, 'gitRepositories' | 'gitTokens'>>,
  env: Environment,
): Session {
  const source = chooseSource({ ...flags, sandbox: false, scenario: undefined }, env);
  if (source.kind === 'sandbox') throw new Error(`${source.missing}. Name one with --kubeconfig.`);
  const settings = settingsSchema.parse({
    ...flags,
    kubeconfigFiles: source.files,
    stateFolder: stateFolderOf(env),
    repositories: withTokens(flags.gitRepositories ?? [], flags.gitTokens ?? []),
    port: 0,
    token: 'unused',
  });
  checkKubeconfig(settings);
  return { settings, fleet: createFleet(settings), caller: { kind: 'command-line' } };
}

async function clustersOf({ fleet, caller, settings }: Session): Promise<ClusterRef[]> {
  try {
    const clusters = await fleet.management.api.as(caller).list(CLUSTER, { namespace: settings.namespace });
    return clusters.map(({ metadata: { namespace = '', name } }) => ({ namespace, name }));
  } catch (error) {
    if (!isKubeError(error, 403)) throw error;
    throw new Error(`Name the cluster with --cluster NS/NAME. ${error.message}`, { cause: error });
  }
}

export async function chooseCluster(session: Session, named: ClusterRef | undefined): Promise<ClusterRef> {
  if (named) {
    const client = session.fleet.management.api.as(session.caller);
    if (isLocal(named) || (await client.get({ ...CLUSTER, ...named }))) return named;
    throw new Error(`There is no Cluster ${clusterKey(named)}. Check --cluster and --context.`);
  }
  const clusters = await clustersOf(session);
  if (clusters.length <= 1) return clusters[0] ?? LOCAL_CLUSTER;
  throw new Error(`Choose a cluster with --cluster: there are ${nameList(clusters.map(clusterKey), 10)}.`);
}
