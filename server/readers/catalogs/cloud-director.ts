import type { StringMap } from '@/lib/kube/object';
import { listAt, numberAt, stringMapAt } from '@/lib/base/path';
import type { ImageOption } from '@/lib/providers';
import { CatalogError, listInSession, UnauthorizedError, type Catalog, type CatalogContext } from './catalog';
import { readInfraCluster, readSecret, requiredText } from './credentials';
import { jsonOf, requestAccessToken, requireSuccess, requireToken, send, type Trust } from './https';

interface Access {
  site: string;
  org: string;
  username?: string;
  password?: string;
  refreshToken?: string;
  trust?: Trust;
}

interface Session {
  token: string;
  isSystem: boolean;
}

const API_VERSION = '36.0';
const PAGE_SIZE = 128;

async function findAccess(context: CatalogContext): Promise<Access> {
  const infra = await readInfraCluster(context);
  const { name, namespace = infra.metadata.namespace } = stringMapAt(infra, [
    'spec',
    'userContext',
    'secretRef',
  ]);
  const { username, password, refreshToken } = name
    ? (await readSecret(context.client, name, namespace)).values
    : stringMapAt(infra, ['spec', 'userContext']);
  if (!refreshToken && !password)
    throw new CatalogError("The cluster's userContext has neither a refresh token nor a password.");
  const site = requiredText(infra, ['spec', 'site']).replace(/\/+$/, '');
  return { site, org: requiredText(infra, ['spec', 'org']), username, password, refreshToken };
}

async function signIn(
  { site, org, username = '', password, refreshToken, trust }: Access,
  signal: AbortSignal,
): Promise<Session> {
  // A user of another organisation is written `system/administrator`.
  const [user, userOrg = org] = username.split('/').reverse();
  if (refreshToken) {
    const redeem = async (realm: string): Promise<Session> => ({
      token: await requestAccessToken(
        { url: `${site}/oauth/${realm}/token`, trust, signal },
        { grant_type: 'refresh_token', refresh_token: refreshToken },
      ),
      isSystem: realm === 'provider',
    });
    // A token does not say whether it is a tenant's or the system's.
    return redeem(`tenant/${encodeURIComponent(userOrg)}`).catch((error: unknown) => {
      if (error instanceof UnauthorizedError) return redeem('provider');
      throw error;
    });
  }
  const isSystem = userOrg.toLowerCase() === 'system';
  const headers = {
    accept: `application/json;version=${API_VERSION}`,
    authorization: `Basic ${Buffer.from(`${user}@${userOrg}:${password}`).toString('base64')}`,
  };
  const url = `${site}/cloudapi/1.0.0/sessions${isSystem ? '/provider' : ''}`;
  const reply = requireSuccess(await send({ url, trust, signal, method: 'POST', headers }));
  return { token: requireToken(reply.headers['x-vmware-vcloud-access-token']), isSystem };
}

/** A template is found by catalog and name, so the label says which catalogs hold it. */
function optionsOf(records: StringMap[]): ImageOption[] {
  const catalogs = new Map<string, string[]>();
  for (const { name, catalogName } of records) {
    if (name && catalogName) catalogs.set(name, [...(catalogs.get(name) ?? []), catalogName]);
  }
  return [...catalogs].map(([value, names]) => ({ value, label: `${value} (in ${names.join(', ')})` }));
}

function list(access: Access, signal: AbortSignal): Promise<ImageOption[]> {
  const { site, trust } = access;
  const headers = (token: string, type: string): StringMap => ({
    accept: `application/${type};version=${API_VERSION}`,
    authorization: `Bearer ${token}`,
  });
  return listInSession({
    signIn: () => signIn(access, signal),
    // Only a session by password is ours to end: the provider holds the same refresh token.
    signOut: access.refreshToken
      ? undefined
      : ({ token }) =>
          send({
            url: `${site}/cloudapi/1.0.0/sessions/current`,
            trust,
            signal,
            method: 'DELETE',
            headers: headers(token, 'json'),
          }),
    async list({ token, isSystem }) {
      const records: StringMap[] = [];
      const type = isSystem ? 'adminVAppTemplate' : 'vAppTemplate';
      for (let page = 1; ; page++) {
        const url = `${site}/api/query?type=${type}&format=records&sortAsc=name&pageSize=${PAGE_SIZE}&page=${page}`;
        const body = jsonOf(await send({ url, trust, signal, headers: headers(token, '*+json') }));
        const found = listAt(body, ['record']).map((record) => stringMapAt(record, []));
        records.push(...found);
        if (found.length === 0 || records.length >= (numberAt(body, ['total']) ?? 0))
          return optionsOf(records);
      }
    },
  });
}

export const cloudDirector: Catalog<Access> = { findAccess, list };
