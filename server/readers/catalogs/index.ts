import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { providerName, type ImageOption } from '@/lib/providers';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { CatalogError, type Catalog, type CatalogContext } from './catalog';
import { cloudDirector } from './cloud-director';
import { openstack } from './openstack';
import { ovirt } from './ovirt';
import { vsphere } from './vsphere';
import { yandex } from './yandex';

export { listHosts } from './hosts';
export { listPreparedImages } from './shturval';

const CATALOGS: Record<string, Catalog<unknown>> = {
  VSphereMachineTemplate: vsphere,
  OVirtMachineTemplate: ovirt,
  OpenStackMachineTemplate: openstack,
  YandexMachineTemplate: yandex,
  VCDMachineTemplate: cloudDirector,
};

/** For the whole listing, which also ends paging that never would. */
const DEADLINE_MS = 20_000;
const CACHE_MS = 60_000;

const recent = new LRUCache<string, Promise<ImageOption[]>>({ ttl: CACHE_MS, ttlAutopurge: true });

/** Failures are kept too, so that reopening a form does not try a wrong password until the account locks. */
function listCached(catalog: Catalog<unknown>, access: unknown): Promise<ImageOption[]> {
  const key = createHash('sha256').update(JSON.stringify(access)).digest('hex');
  const cached = recent.get(key);
  if (cached) return cached;
  const listing = catalog.list(access, AbortSignal.timeout(DEADLINE_MS));
  recent.set(key, listing);
  return listing;
}

function inOrder(images: ImageOption[]): ImageOption[] {
  const name = ({ value, label = value }: ImageOption): string => label;
  const unique = new Map(images.map((image) => [image.value, image]));
  return [...unique.values()].sort((a, b) => name(a).localeCompare(name(b), 'en', { numeric: true }));
}

/**
 * Every VM template that the cluster's credentials can see. Never rejects.
 *
 * Pass the caller's own client: the cluster's objects say where credentials are sent, so whoever can edit
 * them must not have a Secret read for them that they could not read themselves.
 */
export async function listCatalogImages(
  client: KubeClient,
  objects: Omit<CatalogContext, 'client'>,
): Promise<{ images: ImageOption[]; problem?: string }> {
  const { kind } = objects.template;
  const catalog = CATALOGS[kind];
  if (!catalog) return { images: [] };
  try {
    const access = await catalog.findAccess({ client, ...objects });
    return { images: inOrder(await listCached(catalog, access)) };
  } catch (error) {
    // Any other message, such as a parser's, could quote a credential.
    const cause =
      error instanceof CatalogError || isKubeError(error) ? error.message : 'Its reply could not be read.';
    return { images: [], problem: `The images of ${providerName(kind)} could not be listed. ${cause}` };
  }
}
