import { createPrivateKey } from 'node:crypto';
import { SignJWT } from 'jose';
import { listAt, stringAt, stringMapAt } from '@/lib/base/path';
import type { ImageOption } from '@/lib/providers';
import { CatalogError, listInSession, type Catalog, type CatalogContext } from './catalog';
import { readInfraCluster, readProviderObject, readSecret, requiredText } from './credentials';
import { jsonOf, requireToken, send, type Trust } from './https';

interface Access {
  /** The JSON of a service account's authorized key. */
  key: string;
  folderId: string;
  tokenUrl: string;
  imagesUrl: string;
  trust?: Trust;
}

const CONTROLLER_NAMESPACE = 'capy-system';
const PAGE_SIZE = '1000';

async function findAccess(context: CatalogContext): Promise<Access> {
  const { client } = context;
  const infra = await readInfraCluster(context);
  const { name, namespace = CONTROLLER_NAMESPACE } = stringMapAt(infra, ['spec', 'identityRef']);
  const identity = name ? await readProviderObject(client, 'YandexIdentity', name, namespace) : undefined;
  const secret = await readSecret(
    client,
    identity ? requiredText(identity, ['spec', 'secretname']) : 'yc-sa-key',
    namespace,
  );
  return {
    key: secret.required(identity ? stringAt(identity, ['spec', 'keyname']) || 'YandexCloudSAKey' : 'key'),
    folderId: requiredText(infra, ['spec', 'folderID']),
    tokenUrl: 'https://iam.api.cloud.yandex.net/iam/v1/tokens',
    imagesUrl: 'https://compute.api.cloud.yandex.net/compute/v1/images',
  };
}

async function signRequest({ key, tokenUrl }: Access): Promise<string> {
  try {
    const { id, service_account_id: account = '', private_key: pem = '' } = stringMapAt(JSON.parse(key), []);
    return await new SignJWT()
      .setProtectedHeader({ alg: 'PS256', typ: 'JWT', kid: id })
      .setIssuer(account)
      .setAudience(tokenUrl)
      .setIssuedAt()
      .setExpirationTime('10m')
      // Yandex Cloud puts a line of its own before the PEM block.
      .sign(createPrivateKey(pem.slice(pem.indexOf('-----BEGIN'))));
  } catch {
    throw new CatalogError("The cluster's Secret does not hold the JSON of an authorized key.");
  }
}

function optionOf(image: unknown): ImageOption[] {
  const { id, name, status } = stringMapAt(image, []);
  return id && status === 'READY' ? [{ value: id, label: name || undefined }] : [];
}

function list(access: Access, signal: AbortSignal): Promise<ImageOption[]> {
  const { folderId, tokenUrl, imagesUrl, trust } = access;
  return listInSession({
    async signIn() {
      const body = JSON.stringify({ jwt: await signRequest(access) });
      const reply = await send({
        url: tokenUrl,
        trust,
        signal,
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      });
      return requireToken(stringAt(jsonOf(reply), ['iamToken']));
    },
    async list(token) {
      const images: ImageOption[] = [];
      let pageToken = '';
      do {
        const url = `${imagesUrl}?${new URLSearchParams({ folderId, pageSize: PAGE_SIZE, pageToken })}`;
        const page = jsonOf(
          await send({ url, trust, signal, headers: { authorization: `Bearer ${token}` } }),
        );
        images.push(...listAt(page, ['images']).flatMap(optionOf));
        pageToken = stringAt(page, ['nextPageToken']) ?? '';
      } while (pageToken);
      return images;
    },
  });
}

export const yandex: Catalog<Access> = { findAccess, list };
