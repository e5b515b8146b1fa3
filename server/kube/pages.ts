import { setImmediate } from 'node:timers/promises';
import { joinApiVersion, type ApiResource, type KubeObject } from '@/lib/kube/object';
import { isFields, listAt, stringAt } from '@/lib/base/path';
import type { ListOptions } from './api';
import { errorMessage, KubeError } from './error';
import { collectionPath } from './paths';
import { decodeList, PROTOBUF, type Message } from './protobuf';
import type { Sender } from './transport';

interface Page {
  objects: KubeObject[];
  resourceVersion: string;
}

interface Asked {
  answer: Promise<{ body: unknown }>;
  /** Its first text, or none if it fails. */
  start: Promise<string>;
}

interface PageOptions extends ListOptions {
  pageSize: number;
  /** Asks for protobuf, and reads only these fields of it. */
  message?: Message;
  signal?: AbortSignal;
}

/** The list of a built-in kind has its metadata before its items, in JSON and in protobuf. */
const TOKEN_AT_START = /^(?:[^[]*"continue":"|k8s[^]{0,60}?(?=eyJ))([\w-]+)/;

function decoded(body: unknown, message: Message | undefined, path: string): unknown {
  if (!message || !Buffer.isBuffer(body)) return body;
  try {
    return decodeList(body, message);
  } catch (error) {
    throw new KubeError(`The answer to ${path} was not valid protobuf. ${errorMessage(error)}`);
  }
}

/** One snapshot of a collection, a page at a time, so that a large one is never in memory whole. */
export async function* listPages(
  transport: Sender,
  resource: ApiResource,
  { namespace, pageSize, message, signal, ...selectors }: PageOptions,
): AsyncGenerator<Page> {
  const path = collectionPath(resource, namespace);
  // Items of built-in kinds come without these.
  const type = { apiVersion: joinApiVersion(resource), kind: resource.kind };
  const headers = message && { accept: `${PROTOBUF}, application/json` };
  const ask = (token?: string): Asked => {
    const query = { ...selectors, limit: String(pageSize), continue: token };
    let onStart: (text: string) => void = () => undefined;
    const start = new Promise<string>((resolve) => (onStart = resolve));
    const answer = transport.send({ method: 'GET', path, query, headers, signal, onStart });
    // A reader that stops early never awaits the page that was asked for ahead.
    void answer.catch(() => undefined).then(() => onStart(''));
    return { answer, start };
  };
  for (let page: Asked | undefined = ask(); page;) {
    // So the API server makes the next page while this one is received and parsed.
    const early: string | undefined = TOKEN_AT_START.exec(await page.start)?.[1];
    const ahead: Asked | undefined = early ? ask(early) : undefined;
    const body: unknown = decoded((await page.answer).body, message, path);
    if (!isFields(body) || !('items' in body)) throw new KubeError(`The answer to ${path} was not a list.`);
    const next = stringAt(body, ['metadata', 'continue']);
    page = !next ? undefined : next === early ? ahead : ask(next);
    // Lets that request go out before this page is worked on.
    if (page) await setImmediate();
    yield {
      objects: (listAt(body, ['items']) as KubeObject[]).map((item) => Object.assign(item, type)),
      resourceVersion: stringAt(body, ['metadata', 'resourceVersion']) ?? '',
    };
  }
}
