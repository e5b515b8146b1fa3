import { expect, onTestFinished, test } from 'vitest';
import { CLIENT, startIdentityProvider } from '@/e2e/support/identity-provider';
import { Provider } from './provider';

test.each(['client_secret_basic', 'client_secret_post'])(
  'a provider that takes only %s knows the client',
  async (method) => {
    const { issuer, close } = await startIdentityProvider(
      'https://deck.example.com/auth/callback',
      {},
      method,
    );
    onTestFinished(close);
    const renewWith = (clientSecret) =>
      new Provider({ issuer, clientId: CLIENT.id, clientSecret }).renew({ refreshToken: 'unknown' });
    // The provider looks at the token only once it has accepted the client.
    await expect(renewWith(CLIENT.secret)).rejects.toMatchObject({ error: 'invalid_grant' });
    await expect(renewWith('another')).rejects.toMatchObject({ status: 401 });
  },
);
