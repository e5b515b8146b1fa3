/** A Lease of Kubernetes, by which one replica does a piece of work and another takes over when that one dies. */
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { noop } from 'es-toolkit';
import { stringAt } from '@/lib/base/path';
import { refOf, type KubeObject, type ObjectRef, type OwnerReference } from '@/lib/kube/object';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';

/** A hold ends when another has seen it unchanged for this long, by its own clock. */
const TERM_SECONDS = 15;
const RENEW_MS = 4_000;
/** The holder stops well before anybody else starts. */
const TRUSTED_MS = 10_000;
const LOOK_MS = 2_000;

/** A Lease takes microseconds, and no other precision. */
const microTime = (): string => new Date().toISOString().replace('Z', '000Z');

export class Lease {
  private readonly identity = `${hostname()}_${randomBytes(4).toString('hex')}`;
  private seen?: { object: KubeObject; since: number };
  private renewedAt = -Infinity;
  private triedAt = -Infinity;

  constructor(
    private readonly client: KubeClient,
    private readonly ref: ObjectRef,
    private readonly owner?: OwnerReference,
  ) {}

  get isHeld(): boolean {
    return performance.now() - this.renewedAt < TRUSTED_MS;
  }

  /** Takes or renews the Lease when that is due. Call it every second or more often. */
  async keep(): Promise<void> {
    const now = performance.now();
    if (now - this.renewedAt < RENEW_MS || now - this.triedAt < LOOK_MS) return;
    this.triedAt = now;
    const object = await this.client.get(this.ref);
    if (object?.metadata.resourceVersion !== this.seen?.object.metadata.resourceVersion)
      this.seen = object && { object, since: performance.now() };
    const holder = stringAt(object, ['spec', 'holderIdentity']);
    const hasLapsed = !!this.seen && performance.now() - this.seen.since > TERM_SECONDS * 1000;
    if (holder && holder !== this.identity) this.renewedAt = -Infinity;
    if (holder && holder !== this.identity && !hasLapsed) return;
    try {
      await this.write(object, {
        holderIdentity: this.identity,
        leaseDurationSeconds: TERM_SECONDS,
        renewTime: microTime(),
      });
      this.renewedAt = now;
    } catch (error) {
      if (!isKubeError(error, 409)) throw error;
    }
  }

  /** Lets a successor start at once. Never rejects. */
  async release(): Promise<void> {
    if (!this.isHeld) return;
    this.renewedAt = -Infinity;
    await this.write(this.seen?.object, { holderIdentity: null }).catch(noop);
  }

  private async write(present: KubeObject | undefined, spec: object): Promise<void> {
    const { name, namespace, kind } = this.ref;
    const { object } = await (present
      ? this.client.patch(refOf(present), {
          type: 'merge',
          body: { metadata: { resourceVersion: present.metadata.resourceVersion }, spec },
        })
      : this.client.create({
          apiVersion: 'coordination.k8s.io/v1',
          kind,
          metadata: { name, namespace, ownerReferences: this.owner && [this.owner] },
          spec,
        }));
    this.seen = { object, since: performance.now() };
  }
}
