'use client';

import { createContext, use, type ReactNode } from 'react';
import type { Path } from '@/lib/base/path';

/** Lets a form say, at each of its fields, where the value comes from. */
export const FieldMarks = createContext<(path: Path) => ReactNode>(() => null);

/** A field's help, after its mark if it has one. */
export function useMarkedHelp(path: Path, help: ReactNode): ReactNode {
  const mark = use(FieldMarks)(path);
  return mark ? (
    <>
      {mark} {help}
    </>
  ) : (
    help
  );
}
