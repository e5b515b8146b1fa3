/** Lets the topmost dialog answer the browser's Back button, which then leaves the page where it is. */
import { useEffect, useRef } from 'react';

interface Guard {
  state: unknown;
  url: string;
  onBack: () => void;
}

const guards: { current?: Guard }[] = [];

// Listeners on the window run in the order in which they were added, and this one must come before the router's.
globalThis.window?.addEventListener('popstate', (event) => {
  const guard = guards.at(-1)?.current;
  if (!guard) return;
  event.stopImmediatePropagation();
  window.history.pushState(guard.state, '', guard.url);
  guard.onBack();
});

export function useBackGuard(active: boolean, onBack: () => void): void {
  const guard = useRef<Guard>(undefined);
  useEffect(() => {
    guard.current = { state: window.history.state as unknown, url: window.location.href, onBack };
  });
  useEffect(() => {
    if (!active) return;
    guards.push(guard);
    return () => void guards.splice(guards.indexOf(guard), 1);
  }, [active]);
}
