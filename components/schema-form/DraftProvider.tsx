'use client';

import { uniq } from 'es-toolkit';
import { createContext, use, useEffect, useEffectEvent, type ReactNode } from 'react';
import type { Path } from '@/lib/base/path';
import { isWithin } from '@/lib/providers/form/control';
import type { FieldProblem } from '@/lib/base/reading';
import { UnstoredContext, useUnstoredCount } from './unstored';

interface Draft {
  onChange: (draft: unknown) => void;
  errors: FieldProblem[];
  /** Fields to leave out while they have no value. */
  hidden?: Path[];
}

const DraftContext = createContext<Draft | undefined>(undefined);

interface Props extends Draft {
  onProblemsChange: (count: number) => void;
  children: ReactNode;
}

/** What all fields of one draft share. */
export function DraftProvider({ onProblemsChange, children, ...draft }: Props): ReactNode {
  const [unstored, tally] = useUnstoredCount();
  const report = useEffectEvent(onProblemsChange);
  useEffect(() => report(unstored), [unstored]);
  // The text goes with the form, and must not go on refusing Save.
  useEffect(() => () => report(0), []);

  return (
    <DraftContext value={draft}>
      <UnstoredContext value={tally}>{children}</UnstoredContext>
    </DraftContext>
  );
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
  return uniq(here.map(({ message }) => message)).join(' ') || undefined;
}
