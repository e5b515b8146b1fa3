import { valueAt } from '@/lib/base/path';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { ObjectRef } from '@/lib/kube/object';
import type { Write } from '@/lib/plan/write';
import type { Session } from '@/server/fleet/session';

/** For what the console does in its own name on a caller's behalf: the API server says whether the caller has the verb. */
export async function isAllowed(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  on: Write['on'],
  verb: string,
  object: ObjectRef,
): Promise<boolean> {
  const { api } = on === 'management' ? fleet.management : fleet.workload(cluster);
  const { group, name, namespace } = object;
  const resource = (await api.discovery.resolve(object))?.plural;
  const { body } = await api.as(caller).request({
    method: 'POST',
    path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
    body: { spec: { resourceAttributes: { verb, group, resource, name, namespace } } },
  });
  return !!resource && valueAt(body, ['status', 'allowed']) === true;
}
