import {
  CLUSTER_CLASS,
  CONTROL_PLANE_GROUP,
  MACHINE_DEPLOYMENT,
  MACHINE_HEALTH_CHECK,
  MACHINE_POOL,
  MACHINE_SET,
} from '@/lib/capi/api';
import { toReferrer } from '@/lib/capi/template-use';
import type { TemplateUse } from '@/lib/features/templates/delete';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { servedKinds } from './template-kinds';

export async function referringKinds(session: Session): Promise<GroupKind[]> {
  const controlPlanes = await servedKinds(session, ({ group }) => group === CONTROL_PLANE_GROUP);
  return [
    MACHINE_DEPLOYMENT,
    MACHINE_SET,
    MACHINE_POOL,
    MACHINE_HEALTH_CHECK,
    CLUSTER_CLASS,
    ...controlPlanes,
  ];
}

/** Everything that could refer to a template in `namespace`, freshly read. */
export async function readTemplateUse(session: Session, namespace: string): Promise<TemplateUse> {
  const { api } = session.fleet.management;
  const list = async (kind: GroupKind): Promise<KubeObject[]> => {
    // Only a v1beta1 reference can name another namespace.
    const crossesNamespaces =
      kind === CLUSTER_CLASS && (await api.discovery.resolve(kind))?.version === 'v1beta1';
    return api.as(session.caller).list(kind, crossesNamespaces ? {} : { namespace });
  };
  try {
    const lists = await Promise.all((await referringKinds(session)).map(list));
    return { referrers: lists.flat().map(toReferrer) };
  } catch (error) {
    if (isKubeError(error)) return { unknown: error.message };
    throw error;
  }
}
