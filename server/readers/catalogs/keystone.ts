/** Signing in to OpenStack's Identity API v3 with an entry of clouds.yaml. */
import type { StringMap } from '@/lib/kube/object';
import { listAt, stringAt, stringMapAt, type Fields } from '@/lib/base/path';
import { CatalogError } from './catalog';
import { jsonOf, requireToken, send, type Trust } from './https';

export interface Cloud {
  /** The `auth` section of the entry. */
  auth: StringMap;
  region?: string;
  endpointInterface: string;
  trust: Trust;
}

/** An endpoint may be registered with any version of its API, or with none. */
export const withoutVersion = (endpoint: string): string => endpoint.replace(/(\/v[\d.]+)?\/*$/, '');

function domainOf(auth: StringMap, owner: 'user' | 'project'): Fields {
  // As in gophercloud, one domain serves both the user and the project when the other is not given.
  const [own, shared, other] = [
    `${owner}_domain`,
    'domain',
    owner === 'user' ? 'project_domain' : 'user_domain',
  ].map((key) => {
    const { [`${key}_id`]: id, [`${key}_name`]: name } = auth;
    return id ? { id } : name ? { name } : undefined;
  });
  return own ?? shared ?? (auth.default_domain ? { id: auth.default_domain } : other) ?? { id: 'default' };
}

function authRequest(auth: StringMap): Fields {
  const user = auth.user_id ? { id: auth.user_id } : { name: auth.username, domain: domainOf(auth, 'user') };
  const {
    application_credential_id: id,
    application_credential_name: name,
    application_credential_secret: secret,
  } = auth;
  if (secret) {
    // An application credential carries its project, and Keystone refuses a scope beside it.
    const credential = id ? { id, secret } : { name, user, secret };
    return { identity: { methods: ['application_credential'], application_credential: credential } };
  }
  const identity = auth.token
    ? { methods: ['token'], token: { id: auth.token } }
    : { methods: ['password'], password: { user: { ...user, password: auth.password } } };
  if (auth.trust_id) return { identity, scope: { 'OS-TRUST:trust': { id: auth.trust_id } } };
  if (auth.project_id) return { identity, scope: { project: { id: auth.project_id } } };
  if (!auth.project_name) return { identity };
  return { identity, scope: { project: { name: auth.project_name, domain: domainOf(auth, 'project') } } };
}

export async function signIn(
  { auth, region, endpointInterface, trust }: Cloud,
  signal: AbortSignal,
): Promise<{ token: string; imageService: string }> {
  const reply = await send({
    url: `${withoutVersion(auth.auth_url ?? '')}/v3/auth/tokens`,
    trust,
    signal,
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ auth: authRequest(auth) }),
  });
  const imageService = listAt(jsonOf(reply), ['token', 'catalog'])
    .filter((service) => stringAt(service, ['type']) === 'image')
    .flatMap((service) => listAt(service, ['endpoints']).map((endpoint) => stringMapAt(endpoint, [])))
    .find(
      (endpoint) =>
        endpoint.interface === endpointInterface &&
        (!region || [endpoint.region, endpoint.region_id].includes(region)),
    )?.url;
  if (!imageService)
    throw new CatalogError(
      `The cloud has no ${endpointInterface} image service${region ? ` in ${region}` : ''}.`,
    );
  return { token: requireToken(reply.headers['x-subject-token']), imageService };
}
