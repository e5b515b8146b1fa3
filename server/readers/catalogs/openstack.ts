import type { StringMap } from '@/lib/kube/object';
import { fieldsAt, listAt, stringAt, stringMapAt, valueAt } from '@/lib/base/path';
import type { ImageOption } from '@/lib/providers';
import { parseYaml } from '@/lib/base/yaml';
import { CatalogError, listInSession, type Catalog, type CatalogContext } from './catalog';
import { readInfraCluster, readProviderObject, readSecret, requiredText, type Secret } from './credentials';
import { jsonOf, send } from './https';
import { signIn, withoutVersion, type Cloud } from './keystone';

interface Access extends Cloud {
  /** Whether the template names its image by ID. */
  byId: boolean;
}

const PAGE_SIZE = '200';

async function secretOf(
  { client, template }: CatalogContext,
  { type, name = '' }: StringMap,
): Promise<Secret> {
  if (type !== 'ClusterIdentity') return readSecret(client, name, template.metadata.namespace);
  const identity = await readProviderObject(client, 'OpenStackClusterIdentity', name);
  const field = (key: string): string => requiredText(identity, ['spec', 'secretRef', key]);
  return readSecret(client, field('name'), field('namespace'));
}

async function findAccess(context: CatalogContext): Promise<Access> {
  const spec = fieldsAt(context.template, ['spec', 'template', 'spec']);
  if (valueAt(spec, ['image', 'imageRef']))
    throw new CatalogError('This template refers to an Image object, not to an image of the cloud.');
  const owner = spec?.identityRef ? spec : (await readInfraCluster(context)).spec;
  const identity = stringMapAt(owner, ['identityRef']);
  if (!identity.name || !identity.cloudName)
    throw new CatalogError('Neither the template nor the cluster has an identityRef.');
  const secret = await secretOf(context, identity);
  const cloud = fieldsAt(parseYaml(secret.required('clouds.yaml')), ['value', 'clouds', identity.cloudName]);
  if (!cloud) throw new CatalogError(`clouds.yaml cannot be read, or has no cloud ${identity.cloudName}.`);
  // An ID or a password of digits alone is a number to YAML.
  const auth = Object.entries(fieldsAt(cloud, ['auth']) ?? {}).map(
    ([key, value]) => [key, String(value ?? '')] as const,
  );
  return {
    auth: Object.fromEntries(auth),
    region: identity.region ?? stringAt(cloud, ['region_name']),
    endpointInterface: (
      stringAt(cloud, ['endpoint_type']) ??
      stringAt(cloud, ['interface']) ??
      'public'
    ).replace(/URL$/, ''),
    trust: { ca: secret.values.cacert || undefined, insecure: cloud.verify === false },
    byId: valueAt(spec, ['image', 'id']) !== undefined,
  };
}

function optionOf(image: unknown, byId: boolean): ImageOption[] {
  const { id, name } = stringMapAt(image, []);
  if (byId) return id ? [{ value: id, label: name }] : [];
  return name ? [{ value: name }] : [];
}

function list(access: Access, signal: AbortSignal): Promise<ImageOption[]> {
  return listInSession({
    signIn: () => signIn(access, signal),
    async list({ token, imageService }) {
      const images: ImageOption[] = [];
      let query: string | undefined = new URLSearchParams({ status: 'active', limit: PAGE_SIZE }).toString();
      while (query) {
        const url = `${withoutVersion(imageService)}/v2/images?${query}`;
        const page = jsonOf(
          await send({ url, trust: access.trust, signal, headers: { 'x-auth-token': token } }),
        );
        images.push(...listAt(page, ['images']).flatMap((image) => optionOf(image, access.byId)));
        // Only the query of the link: its path lacks the prefix of a service behind a proxy.
        query = stringAt(page, ['next'])?.split('?')[1];
      }
      return images;
    },
  });
}

export const openstack: Catalog<Access> = { findAccess, list };
