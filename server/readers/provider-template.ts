import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { CreateInput } from '@/lib/features/groups/create';
import { joinApiVersion, refOf } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { schemaOf } from './snapshot';
import { contractKind, machineTemplateKinds } from './template-kinds';

/** For a new group on the provider whose templates are of `kindName`: one that the cluster has, or a blank one. */
export async function withProviderTemplate(
  session: Session,
  snapshot: ClusterSnapshot,
  kindName: string | undefined,
): Promise<Omit<CreateInput, 'changeId'>> {
  const kind =
    kindName && (await machineTemplateKinds(session)).find((candidate) => candidate.kind === kindName);
  const resource =
    kind && (await session.fleet.management.api.discovery.resolve(await contractKind(session, kind)));
  if (!resource) return { snapshot };

  const providerTemplate = snapshot.objects.find((object) => object.kind === resource.kind) ?? {
    apiVersion: joinApiVersion(resource),
    kind: resource.kind,
    metadata: { name: '' },
    spec: { template: { spec: {} } },
  };
  const schemas = { ...snapshot.schemas, [resource.kind]: await schemaOf(session, refOf(providerTemplate)) };
  return { snapshot: { ...snapshot, schemas }, providerTemplate };
}
