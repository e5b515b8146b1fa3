// Reads the objects that a release wrote, and puts them back into a cluster.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { tolerate } from '@/sandbox/kube/client';
import type { AdminClient, Stored } from '@/testing/admin-client';

const folderOf = (release: string): string => path.join(import.meta.dirname, release, 'records');

export const recordFiles = (release: string): string[] =>
  readdirSync(folderOf(release)).map((file) => path.basename(file, '.yaml'));

export function releasedObjects(release: string, file: string): Stored[] {
  const text = readFileSync(path.join(folderOf(release), `${file}.yaml`), 'utf8');
  return parseAllDocuments(text).map((document) => document.toJS() as Stored);
}

/** The objects go into a namespace with the file's name. Resolves to a function that removes them. */
export async function restoreObjects(
  client: AdminClient,
  release: string,
  file: string,
): Promise<() => Promise<void>> {
  const objects = releasedObjects(release, file);
  // A namespace takes seconds to go, so it stays for the next test of the same file.
  await client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: file } }).catch(tolerate(409));

  const created: Stored[] = [];
  // Owners come first, because what they own needs their new UID.
  const hasOwner = ({ metadata }: Stored): number => Number(!!metadata.ownerReferences);
  for (const object of objects.toSorted((a, b) => hasOwner(a) - hasOwner(b))) {
    const { apiVersion, kind, metadata } = object;
    if (kind === 'Namespace') {
      await client.patch(apiVersion, kind, file, { metadata });
      continue;
    }
    if (metadata.namespace && metadata.namespace !== 'kube-system') metadata.namespace = file;
    for (const reference of metadata.ownerReferences ?? []) {
      const owner = created.find(
        (each) => each.kind === reference.kind && each.metadata.name === reference.name,
      );
      if (!owner?.metadata.uid) throw new Error(`${file} lacks the owner of ${kind} ${metadata.name}.`);
      reference.uid = owner.metadata.uid;
    }
    created.push(await client.create(object));
    if (kind === 'Machine') {
      const options = { namespace: file, subresource: 'status' };
      await client.patch(apiVersion, kind, metadata.name, { status: object.status as object }, options);
    }
  }

  return async () => {
    await client.patch('v1', 'Namespace', file, { metadata: { annotations: null } });
    // What a test's changes left, so that the next test finds only the release's Events.
    await client.raw('DELETE', `/api/v1/namespaces/${file}/events`);
    for (const { apiVersion, kind, metadata } of created.toReversed()) {
      await client.delete(apiVersion, kind, metadata.name, metadata.namespace);
      // Kubernetes takes a minute to remove the DaemonSets' pods of a deleted node, and other tests count pods.
      const podsOnNode = `fieldSelector=spec.nodeName=${metadata.name}&gracePeriodSeconds=0`;
      if (kind === 'Node') await client.raw('DELETE', `/api/v1/namespaces/kube-system/pods?${podsOnNode}`);
    }
  };
}
