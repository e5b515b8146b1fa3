import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Connection } from '@/sandbox/kube/kubeconfig';
import type { KubeObject } from '@/sandbox/kube/object';

interface Status {
  message?: string;
  details?: { causes?: { message?: string }[] };
}

export class ApiError extends Error {
  constructor(
    readonly code: number,
    readonly status: Status,
  ) {
    super(status.message ?? `HTTP ${code}`);
  }
}

/** For `.catch()`: lets the given answers of the API server pass as `undefined`. */
export const tolerate =
  (...codes: number[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof ApiError && codes.includes(error.code))) throw error;
  };

export interface Address {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name?: string;
}

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: KubeObject;
}

const TIMEOUT_MS = 60_000;
/** An API server closes an idle connection after 90 seconds, and a request that meets the close is lost. */
const IDLE_MS = 30_000;

/** As much of a Kubernetes client as the sandbox needs. */
export class KubeClient {
  private readonly agent: Agent;
  private readonly resources = new Map<string, Resource>();

  constructor(readonly connection: Connection) {
    const { ca, cert, key } = connection;
    this.agent = new Agent({ keepAlive: true, timeout: IDLE_MS, ca, cert, key });
  }

  /** Answers with parsed JSON, or with text where that is what the server sends. */
  async request<T = unknown>(method: string, path: string, body?: unknown, contentType?: string): Promise<T> {
    const response = await this.open(method, path, body, contentType);
    response.setTimeout(TIMEOUT_MS, () => response.destroy(new Error(`${method} ${path} timed out`)));
    return (await readBody(response)) as T;
  }

  /** The path of an object, or of its collection when the address has no name. */
  async pathOf({ apiVersion, kind, namespace, name }: Address): Promise<string> {
    const root = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    if (!this.resources.has(`${root}/${kind}`)) {
      const { resources } = await this.request<{ resources: Resource[] }>('GET', root);
      for (const found of resources) {
        if (!found.name.includes('/')) this.resources.set(`${root}/${found.kind}`, found);
      }
    }
    const resource = this.resources.get(`${root}/${kind}`);
    if (!resource) throw new ApiError(404, { message: `${apiVersion} has no kind ${kind}` });
    const scope = resource.namespaced && namespace ? `/namespaces/${namespace}` : '';
    return `${root}${scope}/${resource.name}${name ? `/${encodeURIComponent(name)}` : ''}`;
  }

  async create<T extends KubeObject>(object: T, validation = 'Strict'): Promise<T> {
    const { apiVersion, kind, metadata } = object;
    const path = await this.pathOf({ apiVersion, kind, namespace: metadata.namespace });
    return this.request('POST', `${path}?fieldValidation=${validation}`, object);
  }

  async *watch(path: string, resourceVersion: number): AsyncGenerator<WatchEvent> {
    const query = `watch=1&allowWatchBookmarks=true&resourceVersion=${resourceVersion}`;
    const response = await this.open('GET', `${path}?${query}`);
    try {
      for await (const line of createInterface({ input: response })) yield JSON.parse(line) as WatchEvent;
    } finally {
      response.destroy();
    }
  }

  private async open(method: string, path: string, body?: unknown, type?: string): Promise<IncomingMessage> {
    const { server, token } = this.connection;
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      'user-agent': 'sandbox',
      'content-type': type ?? (method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'),
      'content-length': Buffer.byteLength(payload),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(server + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
    const code = response.statusCode ?? 0;
    if (code < 300) return response;
    const answer = await readBody(response);
    throw new ApiError(code, typeof answer === 'string' ? { message: answer } : (answer as Status));
  }
}

async function readBody(response: IncomingMessage): Promise<unknown> {
  const body = await text(response);
  return response.headers['content-type']?.includes('json') ? (JSON.parse(body) as unknown) : body;
}
