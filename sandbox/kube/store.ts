import { type KubeClient, tolerate } from '@/sandbox/kube/client';
import { type FollowedKind, Informer } from '@/sandbox/kube/informer';
import { contains, mergePatchBetween, plain, sameJson } from '@/sandbox/kube/json';
import { controllerOf, isDeleting, keyOf, type KubeObject } from '@/sandbox/kube/object';

/** An object to write. The store knows which version of its kind is served. */
export type Draft<T extends KubeObject = KubeObject> = Omit<T, 'apiVersion' | 'status'>;

/** A watched view of one API server, with writes that are sent only when they change something. */
export class Store {
  private readonly informers = new Map<string, Informer>();
  private readonly listeners: ((object: KubeObject) => void)[] = [];
  /** By UID, what `apply` last sent. */
  private readonly applied = new Map<string | undefined, string>();

  constructor(readonly client: KubeClient) {}

  follow(followed: FollowedKind): void {
    if (this.informers.get(followed.kind)?.followed.apiVersion === followed.apiVersion) return;
    this.unfollow(followed.kind);
    const informer = new Informer(this.client, followed, (object) => {
      if (!informer.objects.has(keyOf(object))) this.applied.delete(object.metadata.uid);
      for (const listener of this.listeners) listener(object);
    });
    this.informers.set(followed.kind, informer);
  }

  unfollow(kind: string): void {
    this.informers.get(kind)?.stop();
    this.informers.delete(kind);
  }

  get kinds(): string[] {
    return [...this.informers.keys()];
  }

  get synced(): boolean {
    return [...this.informers.values()].every((informer) => informer.synced);
  }

  apiVersionOf(kind: string): string | undefined {
    return this.informers.get(kind)?.followed.apiVersion;
  }

  /** Told of every object that comes, changes or goes. */
  onChange(listener: (object: KubeObject) => void): void {
    this.listeners.push(listener);
  }

  get<T extends KubeObject>(
    kind: string,
    namespace: string | undefined,
    name: string | undefined,
  ): T | undefined {
    return this.informers.get(kind)?.objects.get(`${namespace ?? ''}/${name}`) as T | undefined;
  }

  list<T extends KubeObject>(kind: string, namespace?: string): T[] {
    const all = [...(this.informers.get(kind)?.objects.values() ?? [])] as T[];
    return namespace ? all.filter((object) => object.metadata.namespace === namespace) : all;
  }

  /** The target of a reference that `from` holds. */
  resolve<T extends KubeObject>(
    from: Draft,
    target: { kind: string; name: string } | undefined,
  ): T | undefined {
    return target && this.get<T>(target.kind, from.metadata.namespace, target.name);
  }

  childrenOf<T extends KubeObject>(owner: KubeObject, kind: string): T[] {
    return this.list<T>(kind).filter((object) => controllerOf(object)?.uid === owner.metadata.uid);
  }

  /** The object as the API server has it. */
  encode(draft: Draft): KubeObject {
    const { apiVersion, codec } = this.informerOf(draft).followed;
    const object = plain({ ...draft, apiVersion });
    return codec ? plain(codec.write(object)) : object;
  }

  decode<T extends KubeObject>(served: KubeObject): T {
    return (this.informerOf(served).followed.codec?.read(served) ?? served) as T;
  }

  async create<T extends KubeObject>(draft: Draft<T>): Promise<T> {
    const created = await this.client.create(this.encode(draft), this.validationOf(draft));
    return this.informerOf(draft).accept(created) as T;
  }

  /** Fails with a conflict when the object has changed since it was read. */
  update<T extends KubeObject>(object: T, edit: (draft: T) => void): Promise<T> {
    const draft = structuredClone(object);
    edit(draft);
    return this.patch(object, draft, '');
  }

  removeFinalizer(object: KubeObject, finalizer: string): Promise<KubeObject> {
    return this.update(object, ({ metadata }) => {
      metadata.finalizers = metadata.finalizers?.filter((name) => name !== finalizer);
    });
  }

  /** Replaces the given top-level fields of the status. */
  updateStatus<T extends KubeObject>(object: T, status: Partial<NonNullable<T['status']>>): Promise<T> {
    return this.patch(object, { ...object, status: { ...(object.status as object), ...status } }, '/status');
  }

  /** Server-side apply: what `manager` set before and now leaves out is removed, and others' fields stay. */
  async apply<T extends KubeObject>(manager: string, draft: Draft<T>): Promise<T> {
    const intent = this.encode(draft);
    const text = JSON.stringify(intent);
    const existing = this.get<T>(draft.kind, draft.metadata.namespace, draft.metadata.name);
    const { uid, resourceVersion } = existing?.metadata ?? {};
    if (existing && this.applied.get(uid) === text && contains(this.encode(existing), intent))
      return existing;

    const query = `?fieldManager=${manager}&force=true`;
    const body = { ...intent, metadata: { ...intent.metadata, uid, resourceVersion } };
    const path = (await this.pathOf(intent)) + query;
    const result = await this.client.request<KubeObject>('PATCH', path, body, 'application/apply-patch+yaml');
    this.applied.set(result.metadata.uid, text);
    return this.informerOf(draft).accept(result) as T;
  }

  async delete(object: KubeObject, gracePeriodSeconds?: number): Promise<void> {
    if (isDeleting(object) && gracePeriodSeconds === undefined) return;
    const options = { gracePeriodSeconds, preconditions: { uid: object.metadata.uid } };
    const path = await this.pathOf(object);
    const answer = await this.client.request<KubeObject>('DELETE', path, options).catch(tolerate(404));
    if (answer?.kind === object.kind) this.informerOf(object).accept(answer);
  }

  private async patch<T extends KubeObject>(object: T, next: T, subresource: string): Promise<T> {
    if (sameJson(object, next)) return object;
    const patch = mergePatchBetween(this.encode(object), this.encode(next));
    if (!patch) return object;
    patch.metadata = { ...(patch.metadata as object), resourceVersion: object.metadata.resourceVersion };
    const path = `${await this.pathOf(object)}${subresource}?fieldValidation=${this.validationOf(object)}`;
    return this.informerOf(object).accept(await this.client.request('PATCH', path, patch)) as T;
  }

  private pathOf({ apiVersion, kind, metadata }: KubeObject): Promise<string> {
    return this.client.pathOf({ apiVersion, kind, ...metadata });
  }

  private validationOf(draft: Draft): string {
    return this.informerOf(draft).followed.lenient ? 'Ignore' : 'Strict';
  }

  private informerOf({ kind }: Draft): Informer {
    const informer = this.informers.get(kind);
    if (!informer) throw new Error(`The kind ${kind} is not installed.`);
    return informer;
  }
}
