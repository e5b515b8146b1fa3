/** All talk with the identity provider. */
import { createRemoteJWKSet, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import * as client from 'openid-client';
import type { User } from '@/server/kube/caller';
import { Refreshing } from '@/server/kube/refreshing';
import type { OidcSettings } from '@/server/settings';
import { userFrom } from './identity';
import type { SignedIn } from './session-cookie';

/** What the browser carries from the start of a sign-in to its end. */
export interface Flow {
  verifier: string;
  state: string;
  nonce: string;
}

type Tokens = client.TokenEndpointResponse & client.TokenEndpointResponseHelpers;

const SESSION_MS = 12 * 3_600_000;
/** A change of groups, or an account's end, shows at the next renewal. */
const LONGEST_TERM_MS = 15 * 60_000;
const DISCOVERY_MS = 3_600_000;
const TIMEOUT_SECONDS = 10;
/** A provider may accept a refresh token only once, and requests that left with the old cookie still arrive. */
const RENEWAL_SHARED_MS = 60_000;

/** A provider that advertises nothing takes `client_secret_basic`, by the standard. */
function advertisedAuthentication(secret: string | undefined): client.ClientAuth {
  return (server, ...request) => {
    const methods = server.token_endpoint_auth_methods_supported ?? [];
    const usesPost = methods.includes('client_secret_post') && !methods.includes('client_secret_basic');
    return (usesPost ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...request);
  };
}

export class Provider {
  private readonly configuration: Refreshing<client.Configuration>;
  private readonly renewals = new LRUCache<string, Promise<SignedIn>>({
    ttl: RENEWAL_SHARED_MS,
    ttlAutopurge: true,
  });
  private keys?: ReturnType<typeof createRemoteJWKSet>;

  constructor(private readonly settings: OidcSettings) {
    const { issuer, clientId, clientSecret } = settings;
    // The flags allow plain HTTP on loopback only.
    const execute = issuer.startsWith('http:') ? [client.allowInsecureRequests] : [];
    const discover = (): Promise<client.Configuration> =>
      client.discovery(new URL(issuer), clientId, undefined, advertisedAuthentication(clientSecret), {
        execute,
        timeout: TIMEOUT_SECONDS,
      });
    this.configuration = new Refreshing(discover, DISCOVERY_MS);
  }

  async begin(callback: string): Promise<{ url: URL; flow: Flow }> {
    const configuration = await this.configuration.get();
    const flow = {
      verifier: client.randomPKCECodeVerifier(),
      state: client.randomState(),
      nonce: client.randomNonce(),
    };
    const supported = configuration.serverMetadata().scopes_supported ?? [];
    const usual = ['profile', 'email', 'groups', 'offline_access'].filter((scope) =>
      supported.includes(scope),
    );
    const url = client.buildAuthorizationUrl(configuration, {
      redirect_uri: callback,
      scope: [
        ...new Set(['openid', ...(this.settings.scopes.length > 0 ? this.settings.scopes : usual)]),
      ].join(' '),
      code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
      code_challenge_method: 'S256',
      state: flow.state,
      nonce: flow.nonce,
    });
    return { url, flow };
  }

  async finish(callback: URL, { verifier, state, nonce }: Flow): Promise<SignedIn> {
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    const tokens = await client.authorizationCodeGrant(await this.configuration.get(), callback, checks);
    return this.sessionFrom(tokens, {
      user: userFrom(tokens.claims() ?? {}, this.settings),
      endsAt: Date.now() + SESSION_MS,
    });
  }

  renew(session: SignedIn): Promise<SignedIn> {
    const { refreshToken = '' } = session;
    const key = `${session.expiresAt} ${refreshToken}`;
    const known = this.renewals.get(key);
    if (known) return known;
    const renewal = this.configuration.get().then(async (configuration) => {
      const tokens = await client.refreshTokenGrant(configuration, refreshToken);
      const claims = tokens.claims();
      return this.sessionFrom(tokens, {
        ...session,
        user: claims ? userFrom(claims, this.settings) : session.user,
      });
    });
    this.renewals.set(key, renewal);
    renewal.catch(() => this.renewals.delete(key));
    return renewal;
  }

  async revoke({ refreshToken }: SignedIn): Promise<void> {
    const configuration = await this.configuration.get();
    if (refreshToken && configuration.serverMetadata().revocation_endpoint)
      await client.tokenRevocation(configuration, refreshToken);
  }

  /** For scripts, which send an ID token that was issued for this client. */
  async userOf(idToken: string): Promise<User> {
    const { issuer, jwks_uri: keysUrl = '' } = (await this.configuration.get()).serverMetadata();
    this.keys ??= createRemoteJWKSet(new URL(keysUrl));
    const { payload } = await jwtVerify(idToken, this.keys, {
      issuer,
      audience: this.settings.clientId,
      requiredClaims: ['exp'],
    });
    return userFrom(payload, this.settings);
  }

  private sessionFrom(tokens: Tokens, earlier: Pick<SignedIn, 'user' | 'endsAt' | 'refreshToken'>): SignedIn {
    const now = Date.now();
    const refreshToken = tokens.refresh_token ?? earlier.refreshToken;
    const expiry = tokens.claims()?.exp;
    const granted = expiry ? expiry * 1000 - now : (tokens.expiresIn() ?? Infinity) * 1000;
    const term = Math.min(granted, refreshToken ? LONGEST_TERM_MS : SESSION_MS);
    return {
      user: earlier.user,
      endsAt: earlier.endsAt,
      refreshToken,
      renewAt: now + term / 2,
      expiresAt: now + term,
    };
  }
}

const providers = new WeakMap<OidcSettings, Provider>();

export function providerFor(settings: OidcSettings): Provider {
  const provider = providers.get(settings) ?? new Provider(settings);
  providers.set(settings, provider);
  return provider;
}
