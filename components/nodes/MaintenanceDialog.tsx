import { zodResolver } from '@hookform/resolvers/zod';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { FormProvider, useForm } from 'react-hook-form';
import { z } from 'zod';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { TextControl } from '@/components/ui/fields';
import { FormDialog } from '@/components/ui/FormDialog';
import { reasonSchema } from '@/lib/kube/maintenance';
import { NODE } from '@/lib/kube/node';
import { need } from '@/lib/capi/rights';
import { nameList } from '@/lib/base/text';

const formSchema = z.object({ reason: reasonSchema });

export default function MaintenanceDialog({
  nodes,
  onClose,
}: {
  nodes: string[];
  onClose: () => void;
}): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const writeObstacle = useWriteObstacle('workload')(need('patch', NODE));
  const methods = useForm({ defaultValues: { reason: '' }, resolver: zodResolver(formSchema) });
  const submit = methods.handleSubmit(({ reason }) =>
    review({ cluster, change: { type: 'start-maintenance', nodes, reason }, onApplied: onClose }),
  );
  return (
    <FormProvider {...methods}>
      <FormDialog
        title="Start maintenance"
        maxWidth="sm"
        dirty={methods.formState.isDirty}
        obstacle={writeObstacle}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        <Stack spacing={2.5}>
          <Typography>
            Drains {nameList(nodes)}, and holds off health checks and the autoscaler until you end it.
          </Typography>
          <TextControl
            name="reason"
            label="Reason"
            help="Required. It shows on the node, with your name."
            autoFocus
          />
        </Stack>
      </FormDialog>
    </FormProvider>
  );
}
