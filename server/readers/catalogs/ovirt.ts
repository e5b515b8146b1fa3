import { listAt, stringAt, stringMapAt, valueAt } from '@/lib/base/path';
import type { ImageOption } from '@/lib/providers';
import { listInSession, type Catalog, type CatalogContext } from './catalog';
import { passwordIn, readProviderObject, readSecret, requiredText, type Password } from './credentials';
import { jsonOf, postForm, requestAccessToken, send, type Trust } from './https';

interface Access extends Password {
  engine: string;
  trust: Trust;
}

const CONTROLLER_NAMESPACE = 'capov-system';
const SCOPE = 'ovirt-app-api';
/** The engine's built-in template, which has no disk. */
const BLANK_TEMPLATE_ID = '00000000-0000-0000-0000-000000000000';

async function findAccess({ client, template }: CatalogContext): Promise<Access> {
  const provider = await readProviderObject(
    client,
    'OVirtProvider',
    requiredText(template, ['spec', 'template', 'spec', 'provider']),
  );
  const secret = await readSecret(
    client,
    requiredText(provider, ['spec', 'credentialsSecretName']),
    CONTROLLER_NAMESPACE,
  );
  const certs = stringAt(provider, ['spec', 'tls', 'certs']);
  return {
    engine: requiredText(provider, ['spec', 'engine']),
    trust: {
      ca: certs && Buffer.from(certs, 'base64').toString(),
      insecure: valueAt(provider, ['spec', 'tls', 'insecure']) === true,
    },
    ...passwordIn(secret),
  };
}

function list({ engine, trust, username, password }: Access, signal: AbortSignal): Promise<ImageOption[]> {
  const base = `${engine.replace(/(\/ovirt-engine(\/api)?)?\/*$/, '')}/ovirt-engine`;
  const grant = { grant_type: 'password', scope: SCOPE, username, password };
  return listInSession({
    signIn: () => requestAccessToken({ url: `${base}/sso/oauth/token`, trust, signal }, grant),
    signOut: (token) =>
      postForm({ url: `${base}/services/sso-logout`, trust, signal }, { scope: SCOPE, token }),
    async list(token) {
      const headers = { accept: 'application/json', version: '4', authorization: `Bearer ${token}` };
      // Without `max` the engine returns every template at once.
      const body = jsonOf(await send({ url: `${base}/api/templates`, trust, signal, headers }));
      return listAt(body, ['template']).flatMap((template) => {
        const { id, name } = stringMapAt(template, []);
        return name && id !== BLANK_TEMPLATE_ID ? [{ value: name }] : [];
      });
    },
  });
}

export const ovirt: Catalog<Access> = { findAccess, list };
