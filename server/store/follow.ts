import { StringDecoder } from 'node:string_decoder';
import type { ApiResource, KubeObject } from '@/lib/kube/object';
import { numberAt } from '@/lib/base/path';
import { isKubeError, KubeError } from '@/server/kube/error';
import { refusal } from '@/server/kube/failures';
import { collectionPath } from '@/server/kube/paths';
import type { WatchedCluster } from './watched-cluster';

/** How far the changes of one namespace, or of the whole cluster, have been applied. */
export interface Cursor {
  namespace?: string;
  labelSelector?: string;
  resourceVersion: string;
  /** When the API server last showed that nothing was missing. */
  heardAt: number;
}

export interface Follower {
  onOpen(): void;
  onEvent(type: 'ADDED' | 'MODIFIED' | 'DELETED', object: KubeObject): void;
}

interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: KubeObject;
}

/** A watch that ends sooner than this would only end again if it were simply resumed. */
const SHORTEST_WATCH_MS = 500;

/** Watches from the cursor and advances it, watch after watch. Ends only by throwing; 410 means "list again". */
export async function follow(
  { transport, tuning }: WatchedCluster,
  resource: ApiResource,
  cursor: Cursor,
  follower: Follower,
  signal: AbortSignal,
): Promise<never> {
  const path = collectionPath(resource, cursor.namespace);
  const silenceMs = tuning.watchSeconds * 1000 + tuning.watchGraceMs;
  const options = { watch: 'true', allowWatchBookmarks: 'true', timeoutSeconds: String(tuning.watchSeconds) };
  for (;;) {
    const startedAt = Date.now();
    const endedAtOnce = (): boolean => Date.now() - startedAt < SHORTEST_WATCH_MS;
    const query = {
      ...options,
      labelSelector: cursor.labelSelector,
      resourceVersion: cursor.resourceVersion,
    };
    const { chunks } = await transport.stream({ method: 'GET', path, query, signal }, silenceMs);
    cursor.heardAt = Date.now();
    follower.onOpen();
    try {
      for await (const { type, object } of events(chunks)) {
        if (type === 'ERROR') throw refusal(numberAt(object, ['code']) ?? 500, object);
        if (type !== 'BOOKMARK') follower.onEvent(type, object);
        cursor.resourceVersion = object.metadata.resourceVersion ?? cursor.resourceVersion;
        cursor.heardAt = Date.now();
      }
      cursor.heardAt = Date.now();
    } catch (error) {
      // Load balancers cut long connections. That is no outage if the next one opens.
      const cut = isKubeError(error) && error.details.reason === 'ConnectionCut';
      if (!cut || endedAtOnce()) throw error;
    }
    if (endedAtOnce()) throw new KubeError('The watch ended at once.', { code: 410 });
  }
}

async function* events(chunks: AsyncIterable<Buffer>): AsyncIterable<WatchEvent> {
  const decoder = new StringDecoder();
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = (unfinished + decoder.write(chunk)).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line.trim()) yield parseEvent(line);
  }
}

function parseEvent(line: string): WatchEvent {
  try {
    return JSON.parse(line) as WatchEvent;
  } catch {
    throw new KubeError('A watch event from the API server was not valid JSON.');
  }
}
