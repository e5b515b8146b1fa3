import { BOOTSTRAP_GROUP, CORE_GROUP, INFRASTRUCTURE_GROUP } from '@/lib/capi/api';
import type { ApiResource, GroupKind } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';

const CRD = { group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition' };

/** Every served kind that passes `wanted`, once, in its highest version. */
export async function servedKinds(
  { fleet }: Session,
  wanted: (resource: ApiResource) => boolean,
): Promise<GroupKind[]> {
  const resources = (await fleet.management.api.discovery.resources()).filter(wanted);
  return [...new Map(resources.map(({ group, kind }) => [`${group}/${kind}`, { group, kind }])).values()];
}

export function machineTemplateKinds(session: Session): Promise<GroupKind[]> {
  return servedKinds(
    session,
    ({ group, kind }) => group.endsWith(INFRASTRUCTURE_GROUP) && kind.endsWith('MachineTemplate'),
  );
}

/** The kinds of machine templates and of bootstrap templates. */
export async function groupTemplateKinds(session: Session): Promise<GroupKind[]> {
  const isBootstrap = ({ group, kind }: GroupKind): boolean =>
    group === BOOTSTRAP_GROUP && kind.endsWith('ConfigTemplate');
  return [...(await machineTemplateKinds(session)), ...(await servedKinds(session, isBootstrap))];
}

/**
 * A provider's kind in the version that Cluster API uses: the reference's own, else the one that the CRD's
 * contract label names. For someone who may not read CRDs, the highest served stands in.
 */
export async function contractKind(
  { fleet, caller }: Session,
  { group, kind, version }: GroupKind,
): Promise<GroupKind> {
  const { api } = fleet.management;
  const served = (await api.discovery.resources()).filter(
    (resource) => resource.group === group && resource.kind === kind,
  );
  if (served.some((resource) => resource.version === version)) return { group, kind, version };
  if (served.length < 2) return { group, kind };

  const crd = await api
    .as(caller)
    .get({ ...CRD, name: `${served[0]?.plural}.${group}` })
    .catch(() => undefined);
  const labels = crd?.metadata.labels ?? {};
  const versions = (labels[`${CORE_GROUP}/v1beta2`] ?? labels[`${CORE_GROUP}/v1beta1`] ?? '').split('_');
  return { group, kind, version: served.find((resource) => versions.includes(resource.version))?.version };
}
