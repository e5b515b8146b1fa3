import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '@/sandbox/kube/client';
import { keyOf, type KubeObject } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { debug } from '@/sandbox/log';

/** Asks for another look at the object at this time, in milliseconds since 1970. The earliest request wins. */
export type WakeAt = (time: number) => void;

export interface Controller<T extends KubeObject> {
  store: Store;
  owns(kind: string): boolean;
  /** Changes of these kinds, in any of these stores, call for a look at every owned object. */
  wakesOn?: { stores: Store[]; kinds(kind: string): boolean };
  reconcile(object: T, wakeAt: WakeAt): Promise<unknown>;
}

const GATHER_MS = 40;
const WORKERS = 4;
const LONGEST_RETRY_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Reconciles an object whenever it may need it. One that fails is retried alone, less and less often. */
export function runController<T extends KubeObject>({
  store,
  owns,
  wakesOn,
  reconcile,
}: Controller<T>): void {
  const due = new Map<string, KubeObject>();
  const timers = new Map<string, NodeJS.Timeout>();
  const failures = new Map<string, number>();
  let everythingDue = true;
  let running = false;

  const idOf = (object: KubeObject): string => `${object.kind} ${keyOf(object)}`;

  function enqueue(object: KubeObject): void {
    due.set(idOf(object), object);
    void work();
  }

  async function visit(stale: KubeObject): Promise<void> {
    const id = idOf(stale);
    const failed = failures.get(id) ?? 0;
    clearTimeout(timers.get(id));
    timers.delete(id);
    failures.delete(id);
    const object = store.get<T>(stale.kind, stale.metadata.namespace, stale.metadata.name);
    if (!object) return;

    let next = Infinity;
    try {
      await reconcile(object, (time) => {
        if (time < next) next = time;
      });
    } catch (error) {
      if (!(error instanceof ApiError && [404, 409].includes(error.code))) debug(id, error);
      failures.set(id, failed + 1);
      next = Date.now() + Math.min(100 * 2 ** failed, LONGEST_RETRY_MS);
    }
    if (next === Infinity) return;
    const delay = Math.min(Math.max(next - Date.now(), 0), LONGEST_TIMER_MS);
    timers.set(id, setTimeout(enqueue, delay, object));
  }

  async function work(): Promise<void> {
    if (running) return;
    running = true;
    while (everythingDue || due.size > 0) {
      await sleep(GATHER_MS);
      const batch = everythingDue
        ? store.kinds.filter(owns).flatMap((kind) => store.list(kind))
        : [...due.values()];
      everythingDue = false;
      due.clear();
      const queue = batch.values();
      const worker = async (): Promise<void> => {
        for (const object of queue) await visit(object);
      };
      await Promise.all(Array.from({ length: WORKERS }, worker));
    }
    running = false;
  }

  store.onChange((object) => owns(object.kind) && enqueue(object));
  for (const source of new Set(wakesOn?.stores)) {
    source.onChange((object) => {
      if (!wakesOn?.kinds(object.kind)) return;
      everythingDue = true;
      void work();
    });
  }
  void work();
}

/** Whether `time` has come. If it has not, asks to be woken when it does. */
export function hasPassed(time: number, wakeAt: WakeAt): boolean {
  if (time <= Date.now()) return true;
  wakeAt(time);
  return false;
}
