import type { z } from 'zod';
import { infrastructureRefOf } from '@/lib/capi/group';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { summariseTemplate, type ImageOption } from '@/lib/providers';
import { compareNames } from '@/lib/base/text';
import type { ImageList } from '@/lib/features/groups/form-view';
import type { imageQuerySchema } from '@/lib/features/templates/queries';
import type { Session } from '@/server/fleet/session';
import { listCatalogImages, listPreparedImages } from './catalogs';
import { readCluster } from './management';
import { readTemplates } from './templates';

const CATALOG_NOTE =
  'The list includes images that were never prepared for Cluster API (on Shturval, with its STC tool). Those will not work.';

/** One option for each image, with all that its sources know of it. */
function merged(options: ImageOption[]): ImageOption[] {
  const byValue = new Map<string, ImageOption>();
  for (const option of options) byValue.set(option.value, { ...byValue.get(option.value), ...option });
  return [...byValue.values()];
}

/** The VM templates to offer for machine templates of one kind. */
export async function listImages(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof imageQuerySchema>,
): Promise<ImageList> {
  const [{ view }, { templates = [] }] = await Promise.all([
    readCluster(session, cluster),
    readTemplates(session, cluster.namespace),
  ]);
  const ofKind = templates.filter(({ kind }) => kind === query.kind);
  const used = [...new Set(ofKind.flatMap((template) => summariseTemplate(template).image ?? []))].sort(
    compareNames,
  );
  const options = used.map((value): ImageOption => ({ value }));

  // Credentials are found through a template, so it must be one of this cluster's.
  const own = [query.template, ...(view?.groups ?? []).map((group) => infrastructureRefOf(group)?.name)];
  const template = own.map((name) => ofKind.find(({ metadata }) => metadata.name === name)).find(Boolean);
  if (!view || !template) return { options };

  const client = session.fleet.management.api.as(session.caller);
  const objects = { cluster: view.cluster, template };
  const [prepared, catalog] = await Promise.all([
    listPreparedImages({ client, ...objects }),
    session.settings.providerCatalogs ? listCatalogImages(client, objects) : undefined,
  ]);
  const catalogued = catalog?.images ?? [];
  return {
    options: merged([...options, ...catalogued, ...prepared]),
    note: catalog?.problem ?? (catalogued.length > 0 ? CATALOG_NOTE : undefined),
  };
}
