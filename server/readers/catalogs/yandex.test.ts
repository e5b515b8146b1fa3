import { generateKeyPairSync } from 'node:crypto';
import { jwtVerify } from 'jose';
import { expect, it } from 'vitest';
import { NO_DEADLINE, startPlatform } from '@/testing/provider-platform';
import { yandex } from './yandex';

async function cloudWith(key: string) {
  const { url, trust, requests } = await startPlatform(({ url, headers }) => {
    if (url.pathname === '/tokens') return { body: { iamToken: 'iam' } };
    if (headers.authorization !== 'Bearer iam' || url.searchParams.get('folderId') !== 'f1')
      return { status: 403 };
    if (url.searchParams.get('pageToken') === 'a+b=')
      return { body: { images: [{ id: 'fd3', status: 'READY' }] } };
    return {
      body: {
        images: [
          { id: 'fd1', name: 'ubuntu', status: 'READY' },
          { id: 'fd2', status: 'CREATING' },
        ],
        nextPageToken: 'a+b=',
      },
    };
  });
  return {
    requests,
    access: { key, folderId: 'f1', tokenUrl: `${url}/tokens`, imagesUrl: `${url}/images`, trust },
  };
}

it('trades a signed request for a token, and lists the ready images of every page', async () => {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const pem = `PLEASE DO NOT REMOVE THIS LINE!\n${privateKey.export({ type: 'pkcs8', format: 'pem' })}`;
  const { access, requests } = await cloudWith(
    JSON.stringify({ id: 'k1', service_account_id: 'sa1', private_key: pem }),
  );

  expect(await yandex.list(access, NO_DEADLINE)).toEqual([
    { value: 'fd1', label: 'ubuntu' },
    { value: 'fd3' },
  ]);
  const { protectedHeader } = await jwtVerify(JSON.parse(requests[0].body).jwt, publicKey, {
    issuer: 'sa1',
    audience: access.tokenUrl,
  });
  expect(protectedHeader).toMatchObject({ alg: 'PS256', kid: 'k1' });
});

it('does not quote a key that it cannot read', async () => {
  const { access } = await cloudWith('hunter2');
  await expect(yandex.list(access, NO_DEADLINE)).rejects.toMatchObject({
    message: "The cluster's Secret does not hold the JSON of an authorized key.",
  });
});
