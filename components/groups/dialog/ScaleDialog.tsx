import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { TextControl } from '@/components/ui/fields';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { clusterUrl } from '@/lib/api/route-url';
import { count } from '@/lib/base/text';
import type { GroupForm } from '@/lib/features/groups/form-view';
import { useGroupForm } from './useGroupForm';

interface Props {
  name: string;
  kind?: string;
  onClose: () => void;
}

function ScaleForm({
  title,
  form,
  onClose,
}: {
  title: string;
  form: GroupForm;
  onClose: () => void;
}): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const { methods, reading, showRefusals } = useGroupForm(form);
  const { replicas } = form.values;
  const dirty = reading.changed.length > 0 || reading.problems.length > 0;
  const submit = methods.handleSubmit(() =>
    review({
      cluster,
      change: {
        type: 'configure-group',
        group: { name: form.name, kind: form.kind },
        from: { replicas },
        to: { replicas: reading.settings.replicas },
      },
      onApplied: onClose,
      onBlocked: showRefusals,
    }),
  );
  return (
    <FormProvider {...methods}>
      <FormDialog
        title={title}
        maxWidth="xs"
        dirty={dirty}
        obstacle={!dirty && UNCHANGED}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        <Box sx={{ pt: 0.5 }}>
          <TextControl
            name="replicas"
            label="Replicas requested"
            autoFocus
            obstacle={form.unsupported.replicas}
            help={replicas === null ? undefined : `The group asks for ${count(replicas, 'node')} now.`}
          />
        </Box>
      </FormDialog>
    </FormProvider>
  );
}

export default function ScaleDialog({ name, kind, onClose }: Props): ReactNode {
  const query = useOnce(clusterUrl(useCluster(), 'groups/:group', { group: name, kind }));
  const title = `Scale ${name}`;
  return query.data ? (
    <ScaleForm title={title} form={query.data} onClose={onClose} />
  ) : (
    <QueryDialog title={title} queries={[query]} onClose={onClose} />
  );
}
