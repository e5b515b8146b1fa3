import type { z } from 'zod';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { listAt, valueAt } from '@/lib/base/path';
import type { Rights } from '@/lib/capi/rights';
import type { rightsQuerySchema } from '@/lib/features/clusters/queries';
import { clientOn } from '@/server/fleet/client';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';

/** No namespace can have this name, so only cluster-wide rules hold in it. */
const NOWHERE = '-';
const PATIENCE_MS = 3_000;

export async function readRights(
  session: Session,
  cluster: ClusterRef,
  { on, namespace }: z.infer<typeof rightsQuerySchema>,
): Promise<Rights> {
  const client = clientOn(session, cluster, on);
  try {
    const { body } = await client.request({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews',
      body: { spec: { namespace: namespace ?? (on === 'management' ? cluster.namespace : NOWHERE) } },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return {
      rules: listAt(body, ['status', 'resourceRules']) as Rights['rules'],
      complete: valueAt(body, ['status', 'incomplete']) !== true,
    };
  } catch (error) {
    if (!isKubeError(error)) throw error;
    return { rules: [], complete: false };
  }
}
