import type { ApiResource, GroupKind, KubeObject, ObjectRef } from '@/lib/kube/object';
import type { Schema } from '@/lib/kube/schema';
import type { Caller } from './caller';

/** One API server. */
export interface KubeApi {
  discovery: Discovery;
  /** A client that can do no more than the caller may. */
  as(caller: Caller): KubeClient;
}

/** What the API server serves. Answers are cached and follow CRDs that come, go or change version. */
export interface Discovery {
  /** Every kind, once for each served version, the highest version first. */
  resources(): Promise<ApiResource[]>;
  /** The kind in the version asked for, else in the highest served; `undefined` when it is not served. */
  resolve(kind: GroupKind): Promise<ApiResource | undefined>;
  /** From `/openapi/v3`, which takes no right to read CRDs. */
  schema(kind: GroupKind): Promise<Schema | undefined>;
}

export interface ListOptions {
  /** All namespaces when left out. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface WriteOptions {
  dryRun?: boolean;
}

export interface WriteResult {
  object: KubeObject;
  /** The API server's `Warning` headers. */
  warnings: string[];
}

export type Patch = { type: 'merge'; body: object } | { type: 'json'; body: object[] };

export interface RawRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | undefined>;
  headers?: Record<string, string | string[]>;
  body?: unknown;
  signal?: AbortSignal;
  /** Gets the start of a successful answer while the rest is on its way. */
  onStart?: (text: string) => void;
}

/**
 * Fresh reads and writes. Every method rejects with a `KubeError`. Objects always carry `apiVersion` and
 * `kind`. Writes use strict field validation and the field manager `nodedeck`, and are never retried here.
 */
export interface KubeClient {
  /** `undefined` when the object, or its kind, does not exist. */
  get(ref: ObjectRef): Promise<KubeObject | undefined>;
  /** Every page. Empty when the kind is not served. */
  list(kind: GroupKind, options?: ListOptions): Promise<KubeObject[]>;
  create(object: KubeObject, options?: WriteOptions): Promise<WriteResult>;
  patch(ref: ObjectRef, patch: Patch, options?: WriteOptions): Promise<WriteResult>;
  /** The UID is a precondition, so that a namesake is never deleted. */
  delete(ref: ObjectRef, uid: string, options?: WriteOptions): Promise<{ warnings: string[] }>;
  /** Anything else. The body is parsed when it is JSON, and text otherwise. */
  request(request: RawRequest): Promise<{ body: unknown; warnings: string[] }>;
}
