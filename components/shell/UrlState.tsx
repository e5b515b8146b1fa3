/**
 * Keeps what a page shows in its address. Next.js writes each new address to the browser once more when it has rendered
 * it, and on a slow computer that can be after the next one. A click would then build on the older address, and close
 * the dialog that the newer one has opened.
 */
import { useSearchParams } from 'next/navigation';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { useEffect, useLayoutEffect, type ReactNode } from 'react';

/** The queries that were written, and that Next.js has yet to render. The oldest is first. */
let awaited: string[] = [];

function noteWritten(search: URLSearchParams): URLSearchParams {
  awaited.push(search.toString());
  return search;
}

function forget(): void {
  awaited = [];
}

function restoreLatest(rendered: string): void {
  const position = awaited.lastIndexOf(rendered);
  awaited = position < 0 ? [] : awaited.slice(position + 1);
  const search = awaited.at(-1);
  if (search !== undefined)
    history.replaceState(history.state, '', Object.assign(new URL(location.href), { search }));
}

export function UrlState({ children }: { children: ReactNode }): ReactNode {
  const rendered = useSearchParams().toString();
  useLayoutEffect(() => restoreLatest(rendered), [rendered]);
  useEffect(() => {
    addEventListener('popstate', forget);
    return () => removeEventListener('popstate', forget);
  }, []);
  return <NuqsAdapter processUrlSearchParams={noteWritten}>{children}</NuqsAdapter>;
}
