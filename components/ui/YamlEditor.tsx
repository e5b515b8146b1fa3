'use client';

import Skeleton from '@mui/material/Skeleton';
import { lazy, Suspense, type ReactNode } from 'react';
import type { YamlProblem } from '@/lib/yaml';

export interface YamlEditorProps {
  label: string;
  value: string;
  /** Read-only without it. */
  onChange?: (text: string) => void;
  /** For a whole object: with search, folding, and a mark beside each line that has a problem. */
  full?: boolean;
  problems?: YamlProblem[];
}

const CodeMirrorYaml = lazy(() => import('./CodeMirrorYaml'));

/** CodeMirror is large, so it is fetched when the first editor shows. */
export function YamlEditor(props: YamlEditorProps): ReactNode {
  return (
    <Suspense fallback={<Skeleton variant="rounded" height={props.full ? '60vh' : 96} />}>
      <CodeMirrorYaml {...props} />
    </Suspense>
  );
}
