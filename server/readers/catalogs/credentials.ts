/** Following a cluster's references to its provider's Secret. */
import { splitApiVersion, type KubeObject, type ObjectRef, type StringMap } from '@/lib/kube/object';
import { formatPath, stringAt, stringMapAt, type Path } from '@/lib/base/path';
import { INFRASTRUCTURE_GROUP } from '@/lib/providers/registry';
import type { KubeClient } from '@/server/kube/api';
import { CatalogError, type CatalogContext } from './catalog';

export interface Password {
  username: string;
  password: string;
}

async function readObject(client: KubeClient, ref: ObjectRef): Promise<KubeObject> {
  const object = await client.get(ref);
  if (object) return object;
  throw new CatalogError(
    `${ref.kind} ${[ref.namespace, ref.name].filter(Boolean).join('/')} does not exist.`,
  );
}

export function readProviderObject(
  client: KubeClient,
  kind: string,
  name: string,
  namespace?: string,
): Promise<KubeObject> {
  return readObject(client, { group: INFRASTRUCTURE_GROUP, kind, name, namespace });
}

export function requiredText(object: KubeObject, path: Path): string {
  const text = stringAt(object, path)?.trim();
  if (!text) throw new CatalogError(`${object.kind} ${object.metadata.name} has no ${formatPath(path)}.`);
  return text;
}

/** The provider's own cluster object, such as a VSphereCluster. */
export function readInfraCluster({ client, cluster }: CatalogContext): Promise<KubeObject> {
  const ref = stringMapAt(cluster, ['spec', 'infrastructureRef']);
  return readObject(client, {
    group: ref.apiGroup ?? splitApiVersion(ref.apiVersion ?? '').group,
    kind: requiredText(cluster, ['spec', 'infrastructureRef', 'kind']),
    name: requiredText(cluster, ['spec', 'infrastructureRef', 'name']),
    namespace: cluster.metadata.namespace,
  });
}

export interface Secret {
  values: StringMap;
  required(key: string): string;
}

export async function readSecret(client: KubeClient, name: string, namespace?: string): Promise<Secret> {
  const secret = await readObject(client, { group: '', kind: 'Secret', name, namespace });
  // `echo` and `--from-file` leave a line break that is no part of a password.
  const decode = (data: string): string =>
    Buffer.from(data, 'base64')
      .toString()
      .replace(/[\r\n]+$/, '');
  const values = Object.fromEntries(
    Object.entries(stringMapAt(secret, ['data'])).map(([key, data]) => [key, decode(data)]),
  );
  return {
    values,
    required(key) {
      if (!values[key]) throw new CatalogError(`Secret ${namespace}/${name} has no key ${key}.`);
      return values[key];
    },
  };
}

export function passwordIn({ required }: Secret): Password {
  return { username: required('username'), password: required('password') };
}
