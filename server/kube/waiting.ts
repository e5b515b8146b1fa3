import { setTimeout as sleep } from 'node:timers/promises';
import { setMaxListeners } from 'node:events';

/** Ends early, and quietly, when the signal fires. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** Waits for the work to succeed or fail, but no longer than `ms`. */
export async function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  if (ms <= 0) return;
  // A plain timer, because aborting `pause` makes an error with a stack, and every read of a store comes here.
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, Math.min(ms, 2 ** 31 - 1))));
  await Promise.race([work.catch(() => undefined), late]);
  clearTimeout(timer);
}

interface LinkedAbort {
  signal: AbortSignal;
  abort: () => void;
  unlink: () => void;
}

/** A signal that also fires with its parents. `AbortSignal.any` would leak under a long-lived parent. */
export function linkedAbort(...parents: (AbortSignal | undefined)[]): LinkedAbort {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const unlink = (): void => parents.forEach((parent) => parent?.removeEventListener('abort', abort));
  const abort = (): void => {
    unlink();
    controller.abort();
  };
  for (const parent of parents) parent?.addEventListener('abort', abort);
  if (parents.some((parent) => parent?.aborted)) abort();
  return { signal: controller.signal, abort, unlink };
}
