import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { stringAt } from '@/lib/base/path';
import type { KubeClient } from '@/server/kube/api';
import { errorMessage, isKubeError, KubeError } from '@/server/kube/error';
import { entriesOf } from '@/server/kube/kubeconfig';
import { parseKubeconfig } from '@/server/kube/kubeconfig-file';
import { readTlsFiles, toTarget, type Target } from '@/server/kube/target';

/** No error from here has the code 404, which would read as "the workload cluster lacks that object". */
export async function targetFromSecret(management: KubeClient, cluster: ClusterRef): Promise<Target> {
  const ref = { group: '', kind: 'Secret', namespace: cluster.namespace, name: `${cluster.name}-kubeconfig` };
  const secret = `the Secret ${clusterKey(ref)}`;
  const advice = `To reach the cluster another way, pass --workload-context ${clusterKey(cluster)}=CONTEXT.`;
  const found = await management.get(ref).catch((error: unknown) => {
    if (!isKubeError(error, 403)) throw new KubeError(`Cannot read ${secret}. ${errorMessage(error)}`);
    throw new KubeError(`No permission to get ${secret}. ${advice}`, { code: 403, reason: 'Forbidden' });
  });
  if (!found) throw new KubeError(`Cluster API has not created ${secret} yet, or it was deleted. ${advice}`);
  try {
    return { ...trustedPart(stringAt(found, ['data', 'value'])), advice };
  } catch (error) {
    throw new KubeError(`Cannot use ${secret}: ${errorMessage(error)} ${advice}`);
  }
}

/** Whoever can write the Secret must not be able to run a program, read a file or choose a proxy here. */
function trustedPart(base64: string | undefined): Target {
  if (!base64) throw new Error('it has no key "value".');
  const config = parseKubeconfig(Buffer.from(base64, 'base64'), 'its value');
  const { cluster, user } = entriesOf(config, config['current-context'] ?? config.contexts[0]?.name);
  const target = toTarget(
    {
      server: cluster.server,
      'certificate-authority-data': cluster['certificate-authority-data'],
      'tls-server-name': cluster['tls-server-name'],
    },
    {
      'client-certificate-data': user['client-certificate-data'],
      'client-key-data': user['client-key-data'],
      token: user.token,
    },
  );
  if (!readTlsFiles(target).cert && !user.token && target.server.startsWith('https:')) {
    throw new Error(
      'it holds no token or client certificate, and plugins and files that it names are not used.',
    );
  }
  return target;
}
