import type { z } from 'zod';
import { BOOTSTRAP_GROUP, controlPlaneRefOf } from '@/lib/capi/api';
import { withoutBookkeeping } from '@/lib/plan/render';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import { sameObject } from '@/lib/kube/object';
import { RequestError, toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import { compareNames } from '@/lib/base/text';
import {
  belongsToCluster,
  toTemplateRow,
  type TemplateRow,
  type TemplateText,
} from '@/lib/features/templates/template-row';
import { formatYaml } from '@/lib/base/yaml';
import type { templateIdSchema, templateQuerySchema } from '@/lib/features/templates/queries';
import type { Session } from '@/server/fleet/session';
import { groupTemplateKinds } from '@/server/readers/template-kinds';
import { referringKinds } from '@/server/readers/template-use';
import { readCluster } from '@/server/readers/management';
import { readTemplates } from '@/server/readers/templates';
import { referrers } from '@/server/readers/watches';

const SHAPE: ListShape<TemplateRow> = {
  search: ({ name, kind, image, usedBy }) => [name, kind, image, ...usedBy],
  sorts: {
    name: ({ name }) => name,
    kind: ({ kind }) => kind,
    size: ({ size }) => size,
    image: ({ image }) => image,
    createdAt: ({ createdAt }) => createdAt,
    usedBy: ({ usedBy }) => usedBy.length,
    deletable: ({ deletable }) => deletable,
  },
};

/** Why a list of referrers in this state may lack some. */
function blindSpotOf(state: DataState): string | undefined {
  if (state.status === 'loading') return 'Nodedeck is still looking for what uses it.';
  return state.status === 'forbidden' || state.status === 'stale' ? state.reason : undefined;
}

export async function listTemplates(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof templateQuerySchema>,
): Promise<Listing<TemplateRow>> {
  const { view, state: clusterState } = await readCluster(session, cluster);
  if (!view) return toListing(undefined, clusterState, query, SHAPE);

  const { store } = session.fleet.management;
  const [{ templates, state }, collections] = await Promise.all([
    readTemplates(session, cluster.namespace, query.include && groupTemplateKinds),
    Promise.all((await referringKinds(session)).map((kind) => store.read(session.caller, referrers(kind)))),
  ]);
  // A control plane need not name its cluster; the Cluster names it.
  const controlPlane = controlPlaneRefOf(view.cluster);
  const users = collections
    .flatMap((collection) => collection.all())
    .map((user) =>
      controlPlane && sameObject(user, controlPlane) ? { ...user, cluster: cluster.name } : user,
    );
  const blindSpot = collections.map((collection) => blindSpotOf(collection.state)).find(Boolean);
  const rows = templates
    ?.filter((template) => belongsToCluster(template, cluster.name, users))
    .map((template) => toTemplateRow(template, users, blindSpot))
    .filter(({ apiGroup, deletable }) => apiGroup !== BOOTSTRAP_GROUP || deletable)
    .sort((a, b) => compareNames(a.name, b.name));
  return toListing(rows, state, query, SHAPE);
}

export async function showTemplate(
  session: Session,
  cluster: ClusterRef,
  id: z.infer<typeof templateIdSchema>,
): Promise<TemplateText> {
  const { templates = [] } = await readTemplates(session, cluster.namespace, groupTemplateKinds);
  const template = templates.find(({ kind, metadata }) => kind === id.kind && metadata.name === id.template);
  if (!template) throw new RequestError(`There is no ${id.kind} ${id.template}.`, 404);
  return {
    yaml: formatYaml(withoutBookkeeping(template)),
    spec: formatYaml({ kind: template.kind, spec: template.spec }),
  };
}
