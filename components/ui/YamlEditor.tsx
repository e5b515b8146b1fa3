'use client';

import Skeleton from '@mui/material/Skeleton';
import { lazy, Suspense, type ReactNode } from 'react';
import type { YamlEditorProps } from './CodeMirrorYaml';

const CodeMirrorYaml = lazy(() => import('./CodeMirrorYaml'));

/** CodeMirror is large, so it is fetched when the first editor shows. */
export function YamlEditor(props: YamlEditorProps): ReactNode {
  return (
    <Suspense fallback={<Skeleton variant="rounded" height={props.full ? '60vh' : 96} />}>
      <CodeMirrorYaml {...props} />
    </Suspense>
  );
}
