/** Shturval notes, on a provider's own object, which VM template was prepared for which Kubernetes version. */
import type { KubeObject } from '@/lib/kube/object';
import { listAt, stringAt, stringMapAt } from '@/lib/base/path';
import type { ImageOption } from '@/lib/providers';
import { INFRASTRUCTURE_GROUP } from '@/lib/providers/registry';
import { isKubeError } from '@/server/kube/error';
import { CatalogError, type CatalogContext } from './catalog';
import { readInfraCluster } from './credentials';

const INFRASTRUCTURE_PROVIDER = { group: 'cluster.shturval.tech', kind: 'InfrastructureProvider' };
const VERSION_ANNOTATION = 'template.shturval.tech/';

/** The kind and name of what stands for the platform: an OVirtProvider, or the cluster's identity. */
async function platformOf(context: CatalogContext): Promise<{ kind?: string; name?: string }> {
  const name = stringAt(context.template, ['spec', 'template', 'spec', 'provider']);
  if (context.template.kind === 'OVirtMachineTemplate') return { kind: 'OVirtProvider', name };
  return stringMapAt(await readInfraCluster(context), ['spec', 'identityRef']);
}

function annotatedImages(platform: KubeObject | undefined): ImageOption[] {
  return Object.entries(platform?.metadata.annotations ?? {})
    .filter(([key]) => key.startsWith(VERSION_ANNOTATION))
    .map(([key, value]) => ({ value, version: key.slice(VERSION_ANNOTATION.length) }));
}

function listedImages(provider: KubeObject): ImageOption[] {
  return listAt(provider, ['spec', 'templates']).flatMap((entry) => {
    const { template, kubeVersion } = stringMapAt(entry, []);
    return template ? { value: template, version: kubeVersion } : [];
  });
}

/** These images are a convenience, so an object that is missing or forbidden only leaves them out. */
function unlessOutOfReach<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    if (isKubeError(error) || error instanceof CatalogError) return undefined;
    throw error;
  });
}

/** Needs no credentials, and is empty where Shturval is not installed. */
export async function listPreparedImages(context: CatalogContext): Promise<ImageOption[]> {
  const { client } = context;
  const { kind, name } = (await unlessOutOfReach(platformOf(context))) ?? {};
  if (!kind || !name || kind === 'Secret') return [];
  const [platform, providers = []] = await Promise.all([
    unlessOutOfReach(client.get({ group: INFRASTRUCTURE_GROUP, kind, name })),
    unlessOutOfReach(client.list(INFRASTRUCTURE_PROVIDER)),
  ]);
  const own = providers.filter((provider) => {
    const reference = stringMapAt(provider, ['spec', 'providerRef']);
    return reference.kind === kind && reference.name === name;
  });
  return [...own.flatMap(listedImages), ...annotatedImages(platform)];
}
