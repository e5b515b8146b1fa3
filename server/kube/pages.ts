import { setImmediate } from 'node:timers/promises';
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
  const ask = (next?: string): Promise<{ body: unknown }> => {
    const query = { ...selectors, limit: String(pageSize), continue: next };
    const answer = transport.send({ method: 'GET', path, query, signal });
    // A reader that stops early never awaits the page that was asked for ahead.
    answer.catch(() => undefined);
    return answer;
  };
  for (let coming: Promise<{ body: unknown }> | undefined = ask(); coming;) {
    const { body }: { body: unknown } = await coming;
    if (!isFields(body) || !('items' in body)) throw new KubeError(`The answer to ${path} was not a list.`);
    const next = stringAt(body, ['metadata', 'continue']);
    coming = next ? ask(next) : undefined;
    // Lets that request go out, so that the API server makes the next page while this one is read.
    if (coming) await setImmediate();
    yield {
      objects: (listAt(body, ['items']) as KubeObject[]).map((item) => Object.assign(item, type)),
      resourceVersion: stringAt(body, ['metadata', 'resourceVersion']) ?? '',
    };
  }
}
