import { joinApiVersion, refOf, type ApiResource, type GroupKind } from '@/lib/kube/object';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import type { KubeClient, ListOptions, Patch, RawRequest, WriteOptions, WriteResult } from './api';
import type { CachedDiscovery } from './discovery';
import { isKubeError, KubeError } from './error';
import { listPages } from './pages';
import { checkRawPath, collectionPath, objectPath } from './paths';
import type { Sender } from './transport';

const PATCH_TYPES = { merge: 'application/merge-patch+json', json: 'application/json-patch+json' };

export class Client implements KubeClient {
  constructor(
    private readonly transport: Sender,
    private readonly discovery: CachedDiscovery,
    private readonly pageSize: number,
  ) {}

  get(ref: ObjectRef): Promise<KubeObject | undefined> {
    return this.read(ref, async (resource) => {
      const { body } = await this.transport.send({ method: 'GET', path: objectPath(resource, ref) });
      return body as KubeObject;
    });
  }

  async list(kind: GroupKind, options: ListOptions = {}): Promise<KubeObject[]> {
    const { namespace, labelSelector, fieldSelector } = options;
    const paging = { namespace, labelSelector, fieldSelector, pageSize: this.pageSize };
    const found = await this.read(kind, async (resource) => {
      const objects: KubeObject[] = [];
      for await (const page of listPages(this.transport, resource, paging)) objects.push(...page.objects);
      return objects;
    });
    return found ?? [];
  }

  async create(object: KubeObject, options: WriteOptions = {}): Promise<WriteResult> {
    const ref = refOf(object);
    const path = collectionPath(await this.writable(ref), ref.namespace);
    return this.write({ method: 'POST', path, body: object }, options);
  }

  async patch(ref: ObjectRef, { type, body }: Patch, options: WriteOptions = {}): Promise<WriteResult> {
    const path = objectPath(await this.writable(ref), ref);
    return this.write(
      { method: 'PATCH', path, body, headers: { 'content-type': PATCH_TYPES[type] } },
      options,
    );
  }

  async delete(ref: ObjectRef, uid: string, options: WriteOptions = {}): Promise<{ warnings: string[] }> {
    const path = objectPath(await this.writable({ ...ref, version: undefined }), ref);
    // The API server ignores the query of a DELETE that has a body, dryRun included.
    const dryRun = options.dryRun ? ['All'] : undefined;
    const body = { preconditions: { uid }, propagationPolicy: 'Background', dryRun };
    const { warnings } = await this.request({ method: 'DELETE', path, body });
    return { warnings };
  }

  async request(request: RawRequest): Promise<{ body: unknown; warnings: string[] }> {
    checkRawPath(request.path);
    const { body, headers } = await this.transport.send(request);
    return { body, warnings: (headers.warning ?? []).flatMap(parseWarnings) };
  }

  /** `undefined` for a 404, once it is certain that the kind has not merely moved to another version. */
  private async read<Result>(
    kind: GroupKind,
    fetch: (resource: ApiResource) => Promise<Result>,
  ): Promise<Result | undefined> {
    const resource = await this.discovery.resolve(kind);
    try {
      return resource && (await fetch(resource));
    } catch (error) {
      if (!isKubeError(error, 404)) throw error;
      // A missing object is answered with a Status, and a path that is not served with plain text.
      if (error.details.reason === 'NotFound') return undefined;
      const current = await this.discovery.resolveAfresh(kind);
      if (current && current.version === resource?.version) throw error;
      return current && this.read(current, fetch);
    }
  }

  /** What was written for one version must not be sent to another. */
  private async writable(kind: GroupKind): Promise<ApiResource> {
    const resource = await this.discovery.resolve(kind);
    if (resource && (!kind.version || kind.version === resource.version)) return resource;
    const where = kind.version ? joinApiVersion({ ...kind, version: kind.version }) : kind.group || 'v1';
    throw new KubeError(`The cluster does not serve ${kind.kind} in ${where}.`, {
      code: 404,
      reason: 'NotFound',
    });
  }

  private async write(request: RawRequest, { dryRun }: WriteOptions): Promise<WriteResult> {
    const query = { fieldManager: 'nodedeck', fieldValidation: 'Strict', dryRun: dryRun ? 'All' : undefined };
    const { body, warnings } = await this.request({ ...request, query });
    return { object: body as KubeObject, warnings };
  }
}

/** `299 - "text"`. A proxy may join several with commas. */
function parseWarnings(header: string): string[] {
  const texts = Buffer.from(header, 'latin1')
    .toString()
    .matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g);
  return [...texts].map(([, text = '']) => text.replace(/\\(.)/g, '$1'));
}
