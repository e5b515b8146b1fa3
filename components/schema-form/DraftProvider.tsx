'use client';

import { createContext, use, useCallback, useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { Path } from '@/lib/kube/path';
import type { FieldProblem } from '@/lib/providers';
import { isWithin } from '@/lib/providers/form/control';

interface DraftOptions {
  onChange: (draft: unknown) => void;
  errors: FieldProblem[];
  disabled?: boolean;
  /** Fields to leave out while they have no value. */
  hidden?: Path[];
}

interface Draft extends DraftOptions {
  /** The fields whose text cannot be stored yet. */
  unstored: Path[];
  /** Counts a field among them, until the returned function is called. */
  holdUnstored: (path: Path) => () => void;
}

const DraftContext = createContext<Draft | undefined>(undefined);

interface Props extends DraftOptions {
  onProblemsChange: (count: number) => void;
  children: ReactNode;
}

/** What all fields of one draft share. */
export function DraftProvider({ onProblemsChange, children, ...options }: Props): ReactNode {
  const [unstored, setUnstored] = useState<Path[]>([]);
  const holdUnstored = useCallback((path: Path) => {
    setUnstored((paths) => [...paths, path]);
    return () => setUnstored((paths) => paths.filter((held) => held !== path));
  }, []);

  const report = useEffectEvent(onProblemsChange);
  useEffect(() => report(unstored.length), [unstored.length]);
  // The text goes with the form, and must not go on refusing Save.
  useEffect(() => () => report(0), []);

  return <DraftContext value={{ ...options, unstored, holdUnstored }}>{children}</DraftContext>;
}

export function useDraft(): Draft {
  const draft = use(DraftContext);
  if (!draft) throw new Error('A schema field needs a DraftProvider around it.');
  return draft;
}

export function useErrorAt(path: Path): string | undefined {
  const here = useDraft().errors.filter(
    (error) => error.path.length === path.length && isWithin(error.path, path),
  );
  return [...new Set(here.map(({ message }) => message))].join(' ') || undefined;
}
