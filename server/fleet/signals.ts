/** Gathers the changes of all stores, and tells each listener once for all that concern it. */
import { clamp } from 'es-toolkit';
import type { GroupKind } from '@/lib/kube/object';
import type { Caller } from '@/server/kube/caller';
import type { AuthorisedStore } from '@/server/store/authorised-store';

type Changes = Map<AuthorisedStore, Map<GroupKind, Set<string | undefined>>>;

interface Listener {
  caller: Caller;
  onChange(): void;
}

/** Browsers are told in turn, so that a click never waits behind the requests of a hundred others. */
const TURN_MS = 3;
/** After a quiet time, a change waits only for those that were written with it. */
const GATHER_MS = 20;

export class Signals {
  /** Counts the signals. Whatever changes during one round is announced at its end. */
  round = 0;
  private readonly listeners = new Set<Listener>();
  private readonly waiting = new Set<Listener>();
  private nextTurn?: NodeJS.Timeout;
  private changes: Changes = new Map();
  private announcedAt = -Infinity;

  constructor(private readonly roundMs: number) {}

  subscribe(caller: Caller, onChange: () => void): () => void {
    const listener = { caller, onChange };
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      this.waiting.delete(listener);
    };
  }

  note(store: AuthorisedStore, kind: GroupKind, namespace: string | undefined): void {
    if (this.changes.size === 0) setTimeout(() => this.announce(), this.restOfRound()).unref();
    const kinds = this.changes.get(store) ?? new Map<GroupKind, Set<string | undefined>>();
    this.changes.set(
      store,
      kinds.set(kind, (kinds.get(kind) ?? new Set<string | undefined>()).add(namespace)),
    );
  }

  private restOfRound(): number {
    return clamp(this.announcedAt + this.roundMs - performance.now(), GATHER_MS, this.roundMs);
  }

  private announce(): void {
    const changes = [...this.changes].flatMap(([store, kinds]) =>
      [...kinds].map(([kind, namespaces]) => ({ store, kind, namespaces })),
    );
    this.changes = new Map();
    this.round++;
    this.announcedAt = performance.now();
    for (const listener of this.listeners) {
      const { caller } = listener;
      if (
        caller.kind !== 'user' ||
        changes.some(({ store, kind, namespaces }) => store.concerns(caller, kind, namespaces))
      )
        this.waiting.add(listener);
    }
    if (!this.nextTurn) this.tellNext();
  }

  private tellNext(): void {
    const [listener] = this.waiting;
    this.nextTurn = listener && setTimeout(() => this.tellNext(), TURN_MS).unref();
    if (!listener) return;
    this.waiting.delete(listener);
    listener.onChange();
  }
}
