/** A cookie cannot be taken back, so the replicas share a list of the sessions that have signed out. */
import { hash } from 'node:crypto';
import { stringMapAt } from '@/lib/base/path';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import type { ObjectRef } from '@/lib/kube/object';
import type { Fleet } from '@/server/fleet/fleet';
import type { KubeClient } from '@/server/kube/api';
import { errorMessage, isKubeError } from '@/server/kube/error';
import { Refreshing } from '@/server/kube/refreshing';
import { log } from '@/server/log';
import type { SignedIn } from './session-cookie';

const SIGN_OUTS_NAME = 'nodedeck-sign-outs';

const FRESH_MS = 15_000;

type Session = Pick<SignedIn, 'user' | 'endsAt'>;

/** A renewal changes neither of these. The hash keeps names out of the ConfigMap. */
const keyOf = ({ user, endsAt }: Session): string => hash('sha256', `${endsAt} ${user.username}`);

const hasEnded = ([, endsAt]: [string, string]): boolean => Date.parse(endsAt) < Date.now();

export class SignOuts {
  private readonly client: KubeClient;
  private readonly ref: ObjectRef;
  /** When each session would have ended, by its key. It still holds if the ConfigMap is out of reach. */
  private readonly known = new Map<string, string>();
  private readonly reading = new Refreshing(() => this.read(), FRESH_MS);

  constructor({ management, contextNamespace }: Fleet) {
    this.client = management.api.as({ kind: 'console' });
    this.ref = { ...CONFIG_MAP, name: SIGN_OUTS_NAME, namespace: contextNamespace };
  }

  /** With `afresh`, a sign-out on another replica counts at once. */
  async has(session: Session, afresh: boolean): Promise<boolean> {
    await (afresh ? this.read() : this.reading.get());
    return this.known.has(keyOf(session));
  }

  /** Never rejects. */
  async add(session: Session): Promise<void> {
    const entry = { [keyOf(session)]: new Date(session.endsAt).toISOString() };
    this.remember(entry);
    await this.store(entry).catch((error: unknown) =>
      log.warn({ reason: errorMessage(error) }, 'sign-out not shared with other replicas'),
    );
  }

  private async store(entry: Record<string, string>): Promise<void> {
    const { client, ref } = this;
    const record = await client.get(ref);
    if (!record) {
      const metadata = { name: ref.name, namespace: ref.namespace };
      await client.create({ apiVersion: 'v1', kind: ref.kind, metadata }).catch((error: unknown) => {
        if (!isKubeError(error, 409)) throw error;
      });
    }
    const ended = Object.entries(stringMapAt(record, ['data'])).filter(hasEnded);
    const data = { ...Object.fromEntries(ended.map(([key]) => [key, null])), ...entry };
    await client.patch(ref, { type: 'merge', body: { data } });
  }

  /** A failure is passed over, or an outage of the API server would sign everybody out. */
  private async read(): Promise<void> {
    this.remember(stringMapAt(await this.client.get(this.ref).catch(() => undefined), ['data']));
  }

  private remember(entries: Record<string, string>): void {
    for (const [key, endsAt] of Object.entries(entries)) this.known.set(key, endsAt);
    for (const [key] of [...this.known].filter(hasEnded)) this.known.delete(key);
  }
}

const byFleet = new WeakMap<Fleet, SignOuts>();

export function signOutsOf(fleet: Fleet): SignOuts {
  const signOuts = byFleet.get(fleet) ?? new SignOuts(fleet);
  byFleet.set(fleet, signOuts);
  return signOuts;
}
