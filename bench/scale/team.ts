/** People who have signed in. Each has the cookie that the console gives after a sign-in, and rights from the chart's roles. */
import { chartObjects } from '@/compatibility/chart';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { tolerate } from '@/sandbox/kube/client';
import { sessionCookies } from '@/server/http/auth/oidc/session-cookie';
import type { OidcSettings } from '@/server/settings';
import { CLUSTER } from './shape';

const RBAC = 'rbac.authorization.k8s.io';
const DAY_MS = 86_400_000;
const sessionSecret = 'a-session-secret-of-32-characters';

/** Nothing asks the issuer, since no session begins or is renewed. */
export const SIGN_IN_FLAGS = Object.entries({
  '--oidc-issuer': 'https://issuer.invalid',
  '--oidc-client-id': 'nodedeck',
  '--oidc-client-secret': 'a-client-secret',
  '--session-secret': sessionSecret,
  '--public-url': 'http://localhost',
}).flat();

/** `viewers` may see everything, and `tenants` only the namespace of the big Cluster. */
export async function grantRights({ client }: ControlPlane): Promise<void> {
  const roles = chartObjects({ rolesOnly: true, viewers: ['viewers'] });
  const tenants = {
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata: { name: 'tenants', namespace: CLUSTER.namespace },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'nodedeck-viewer' },
    subjects: [{ apiGroup: RBAC, kind: 'Group', name: 'tenants' }],
  };
  for (const object of [...roles, tenants]) await client.create(object).catch(tolerate(409));
}

export async function cookieOf(username: string, group: 'viewers' | 'tenants'): Promise<string> {
  const endsAt = Date.now() + DAY_MS;
  const cookies = await sessionCookies(
    { user: { kind: 'user', username, groups: [group] }, renewAt: endsAt, expiresAt: endsAt, endsAt },
    { sessionSecret } as OidcSettings,
  );
  return cookies.flatMap(([name, value]) => (value ? `${name}=${value}` : [])).join('; ');
}
