'use client';

import Alert from '@mui/material/Alert';
import Typography from '@mui/material/Typography';
import { useQueryState } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { PageHeader } from '@/components/ui/PageHeader';
import { NamespaceList } from './NamespaceList';
import { NamespacePanel } from './NamespacePanel';

const TermsDialog = lazy(() => import('./TermsDialog'));

export function PlacementPage(): ReactNode {
  const [namespace] = useQueryState('namespace');
  const [edit, setEdit] = useQueryState('edit');
  return (
    <>
      <PageHeader title="Placement" />
      <Typography color="textSecondary" sx={{ mt: -1.5 }}>
        Here you decide on which nodes pods may run, for a whole namespace or for one workload. Nodedeck
        writes your terms into the node affinity of each workload.
      </Typography>
      {namespace ? <NamespacePanel key={namespace} name={namespace} /> : <NamespaceList />}
      <Alert severity="info" role="note">
        Nothing enforces these rules between saves. A workload that is new, or that its chart has overwritten,
        runs without them until you sync it. To keep charts in line, pipe <code>helm template</code> through{' '}
        <code>nodedeck placement render</code>, or use that as Helm&apos;s post-renderer.
      </Alert>
      <Suspense>
        {edit && <TermsDialog key={edit} target={edit} onClose={() => void setEdit(null)} />}
      </Suspense>
    </>
  );
}
