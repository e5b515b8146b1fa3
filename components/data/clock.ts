import { useSyncExternalStore } from 'react';

const TICK_MS = 1000;
const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) timer = setInterval(() => listeners.forEach((each) => each()), TICK_MS);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** A text that depends on the time. One timer serves the page, and only a changed text renders again. */
export function useClockText(text: (now: number) => string): string {
  return useSyncExternalStore(
    subscribe,
    () => text(Math.floor(Date.now() / TICK_MS) * TICK_MS),
    () => '',
  );
}
