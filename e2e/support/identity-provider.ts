// A real OpenID Connect provider on loopback. Its sign-in page takes any account by name.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

export const CLIENT = { id: 'nodedeck', secret: 'a-client-secret' };

export type Accounts = Record<
  string,
  { groups?: string[]; email_verified?: boolean; tokenSeconds?: number } | undefined
>;

const FORM =
  '<!doctype html><title>Sign in</title><form method="post"><label>Account <input name="account"></label><button>Continue</button></form>';

export async function startIdentityProvider(
  callback: string,
  accounts: Accounts,
  method: 'client_secret_basic' | 'client_secret_post' = 'client_secret_basic',
) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        token_endpoint_auth_method: method,
        redirect_uris: [callback],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    clientAuthMethods: [method],
    jwks: { keys: [key] },
    cookies: { keys: ['a-cookie-key'] },
    claims: { email: ['email', 'email_verified'], groups: ['groups'] },
    conformIdTokenClaims: false,
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false }, revocation: { enabled: true } },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    ttl: {
      ...Object.fromEntries(
        ['AccessToken', 'Grant', 'Interaction', 'RefreshToken', 'Session'].map((kind) => [kind, 3600]),
      ),
      IdToken: ({ oidc }) => accounts[oidc.account?.accountId ?? '']?.tokenSeconds ?? 3600,
    },
    findAccount: (_, sub) =>
      accounts[sub] && {
        accountId: sub,
        claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, ...accounts[sub] }),
      },
  });
  const seen = { idTokens: [] as string[], refreshes: 0, revocations: 0 };
  provider.on('grant.success', ({ oidc, body }) => {
    seen.idTokens.push((body as { id_token: string }).id_token);
    seen.refreshes += Number(oidc.params?.grant_type === 'refresh_token');
  });
  provider.on('refresh_token.destroyed', () => seen.revocations++);

  const handle = provider.callback();
  server.on('request', async (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return handle(request, response);
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('account') ?? '';
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope('openid email groups');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return { issuer, seen, close: () => server.close().closeAllConnections() };
}
