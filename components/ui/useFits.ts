import { useCallback, useState, type RefCallback } from 'react';

/** Whether an element's first child is no wider than the element. */
export function useFits(): [fits: boolean, ref: RefCallback<HTMLElement>] {
  const [fits, setFits] = useState(true);
  const ref = useCallback((frame: HTMLElement) => {
    const content = frame.firstElementChild ?? frame;
    const observer = new ResizeObserver(() => setFits(content.clientWidth <= frame.clientWidth + 1));
    for (const element of [frame, content]) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [fits, ref];
}
