import { stringAt } from '@/lib/base/path';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';

const API_VERSION = 'authentication.k8s.io/v1';

/** The name by which the management cluster knows the caller. Before Kubernetes 1.28, the context's stands in. */
export async function callerName({ fleet, caller }: Session): Promise<string> {
  if (caller.kind === 'user') return caller.username;
  try {
    const { body } = await fleet.management.api.as(caller).request({
      method: 'POST',
      path: `/apis/${API_VERSION}/selfsubjectreviews`,
      body: { apiVersion: API_VERSION, kind: 'SelfSubjectReview' },
    });
    return stringAt(body, ['status', 'userInfo', 'username']) ?? fleet.contextName;
  } catch (error) {
    if (!isKubeError(error, 404) && !isKubeError(error, 403)) throw error;
    return fleet.contextName;
  }
}
