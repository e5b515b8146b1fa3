import { lazy, Suspense, useState, type ReactNode } from 'react';
import { ActionButton } from '@/components/ui/ActionButton';
import { AWS_TEMPLATE_KIND, type Imported } from '@/lib/features/groups/import/import';
import type { NewGroupForm } from '@/lib/features/groups/form-view';

const ImportDialog = lazy(() => import('./ImportDialog'));

function obstacleFor({ topology, providers }: NewGroupForm): string | false {
  if (topology)
    return 'An Auto Scaling group cannot be imported into a ClusterClass cluster: its machines come from the class.';
  return (
    !providers.includes(AWS_TEMPLATE_KIND) &&
    'Importing an Auto Scaling group needs the AWS provider, which is not installed.'
  );
}

export function ImportButton({
  form,
  onImport,
}: {
  form: NewGroupForm;
  onImport: (imported: Imported) => void;
}): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <ActionButton
        variant="outlined"
        obstacle={obstacleFor(form)}
        onClick={() => setOpen(true)}
        sx={{ mt: 0.5 }}
      >
        Import
      </ActionButton>
      <Suspense>{open && <ImportDialog onImport={onImport} onClose={close} />}</Suspense>
    </>
  );
}
