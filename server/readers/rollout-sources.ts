/** What decides which machines a rollout takes, and whether it replaces them. A review does without what is forbidden. */
import { uniqBy } from 'es-toolkit';
import { LABEL } from '@/lib/capi/api';
import { EXTENSION_CONFIG } from '@/lib/capi/in-place-updates';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { noneIfForbidden } from '@/server/kube/error';
import { withMachineSets } from './machine-sets';

export async function withRolloutSources(
  session: Session,
  snapshot: ClusterSnapshot,
): Promise<ClusterSnapshot> {
  const { api } = session.fleet.management;
  const { ref, machines } = snapshot;
  async function list(kind: GroupKind, labelSelector?: string): Promise<KubeObject[]> {
    if (!(await api.discovery.resolve(kind))) return [];
    const namespace = labelSelector && ref.namespace;
    return api.as(session.caller).list(kind, { namespace, labelSelector }).catch(noneIfForbidden);
  }
  const memberRefs = machines.flatMap(({ bootstrap, infrastructure }) =>
    bootstrap && infrastructure ? [bootstrap, infrastructure] : [],
  );
  const ofMembers = `${LABEL.cluster}=${ref.name},${LABEL.controlPlane}=`;
  const [withSets, ...lists] = await Promise.all([
    withMachineSets(session, snapshot),
    list(EXTENSION_CONFIG),
    ...uniqBy(memberRefs, ({ kind }) => kind).map(({ group, kind }) => list({ group, kind }, ofMembers)),
  ]);
  return { ...withSets, objects: [...withSets.objects, ...lists.flat()] };
}
