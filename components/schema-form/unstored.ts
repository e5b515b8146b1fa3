/** Counts the fields whose text cannot be stored yet: in the whole form, and in each section around them. */
import { createContext, use, useCallback, useEffect, useState } from 'react';

type Tally = (change: 1 | -1) => void;

export const UnstoredContext = createContext<Tally | undefined>(undefined);

/** The count, and the value for an `UnstoredContext` around the fields to be counted. */
export function useUnstoredCount(): [number, Tally] {
  const outer = use(UnstoredContext);
  const [count, setCount] = useState(0);
  const tally = useCallback<Tally>(
    (change) => {
      setCount((current) => current + change);
      outer?.(change);
    },
    [outer],
  );
  return [count, tally];
}

export function useCountAsUnstored(unstored: boolean): void {
  const tally = use(UnstoredContext);
  useEffect(() => {
    if (!unstored) return undefined;
    tally?.(1);
    return () => tally?.(-1);
  }, [unstored, tally]);
}
