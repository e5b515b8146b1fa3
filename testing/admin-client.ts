import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { KubeClient, tolerate } from '@/sandbox/kube/client';
import type { Connection } from '@/sandbox/kube/kubeconfig';
import type { Metadata } from '@/sandbox/kube/object';

// Tests assert on stored objects of every shape; the assertion is their type check.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

export interface Stored {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  status?: Json;
  [field: string]: Json;
}

interface WriteOptions {
  dryRun?: boolean;
  subresource?: string;
}

/** Reads the connection from a kubeconfig that the sandbox wrote. */
function connectionOf(kubeconfigPath: string): Connection {
  const { clusters, users } = parse(readFileSync(kubeconfigPath, 'utf8'));
  const decode = (data?: string) => data && Buffer.from(data, 'base64').toString();
  return {
    server: clusters[0].cluster.server,
    ca: decode(clusters[0].cluster['certificate-authority-data']) ?? '',
    cert: decode(users[0].user['client-certificate-data']),
    key: decode(users[0].user['client-key-data']),
    token: users[0].user.token,
  };
}

/** Arranges and inspects a cluster behind the console's back. A refusal throws an error with its HTTP `code`. */
export class AdminClient {
  readonly kube: KubeClient;

  /** `namespace` is used for namespaced kinds wherever a call names none. */
  constructor(
    readonly kubeconfig: string,
    readonly namespace = 'default',
  ) {
    this.kube = new KubeClient(connectionOf(kubeconfig));
  }

  raw(method: string, path: string, body?: unknown, contentType?: string): Promise<Json> {
    return this.kube.request(method, path, body, contentType);
  }

  async get(apiVersion: string, kind: string, name: string, namespace = this.namespace): Promise<Stored> {
    return this.raw('GET', await this.kube.pathOf({ apiVersion, kind, name, namespace }));
  }

  /** As `get`, but undefined when there is no such object. */
  find(apiVersion: string, kind: string, name: string, namespace?: string): Promise<Stored | undefined> {
    return this.get(apiVersion, kind, name, namespace).catch(tolerate(404));
  }

  /** An empty `namespace` lists all namespaces. */
  async list(
    apiVersion: string,
    kind: string,
    { namespace = this.namespace, labelSelector = '', fieldSelector = '' } = {},
  ): Promise<Stored[]> {
    const path = await this.kube.pathOf({ apiVersion, kind, namespace });
    const { items } = await this.raw(
      'GET',
      `${path}?${new URLSearchParams({ labelSelector, fieldSelector })}`,
    );
    return items.map((item: Stored) => ({ ...item, apiVersion, kind }));
  }

  async create(object: Stored, options: WriteOptions = {}): Promise<Stored> {
    const namespace = object.metadata.namespace ?? this.namespace;
    const path = await this.kube.pathOf({ apiVersion: object.apiVersion, kind: object.kind, namespace });
    return this.raw('POST', path + suffixOf(options), object);
  }

  /** An object is sent as a merge patch, a list as a JSON Patch. */
  async patch(
    apiVersion: string,
    kind: string,
    name: string,
    patch: object,
    { namespace = this.namespace, ...options }: WriteOptions & { namespace?: string } = {},
  ): Promise<Stored> {
    const path = await this.kube.pathOf({ apiVersion, kind, name, namespace });
    const type = Array.isArray(patch) ? 'application/json-patch+json' : undefined;
    return this.raw('PATCH', path + suffixOf(options), patch, type);
  }

  /** Does not wait for finalizers, and does not mind if the object is gone already. */
  async delete(apiVersion: string, kind: string, name: string, namespace = this.namespace): Promise<void> {
    await this.raw('DELETE', await this.kube.pathOf({ apiVersion, kind, name, namespace })).catch(
      tolerate(404),
    );
  }
}

function suffixOf({ dryRun, subresource }: WriteOptions): string {
  return `${subresource ? `/${subresource}` : ''}?fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`;
}
