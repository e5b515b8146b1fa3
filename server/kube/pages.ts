import { joinApiVersion, type ApiResource, type KubeObject } from '@/lib/kube/object';
import { isFields, listAt, stringAt } from '@/lib/kube/path';
import type { ListOptions } from './api';
import { KubeError } from './error';
import { collectionPath } from './paths';
import type { Sender } from './transport';

interface Page {
  objects: KubeObject[];
  resourceVersion: string;
}

/** One snapshot of a collection, a page at a time, so that a large one is never in memory whole. */
export async function* listPages(
  transport: Sender,
  resource: ApiResource,
  { namespace, pageSize, signal, ...selectors }: ListOptions & { pageSize: number; signal?: AbortSignal },
): AsyncGenerator<Page> {
  const path = collectionPath(resource, namespace);
  // Items of built-in kinds come without these.
  const type = { apiVersion: joinApiVersion(resource), kind: resource.kind };
  let next: string | undefined;
  do {
    const query = { ...selectors, limit: String(pageSize), continue: next };
    const { body } = await transport.send({ method: 'GET', path, query, signal });
    if (!isFields(body) || !('items' in body)) throw new KubeError(`The answer to ${path} was not a list.`);
    next = stringAt(body, ['metadata', 'continue']);
    yield {
      objects: (listAt(body, ['items']) as KubeObject[]).map((item) => Object.assign(item, type)),
      resourceVersion: stringAt(body, ['metadata', 'resourceVersion']) ?? '',
    };
  } while (next);
}
