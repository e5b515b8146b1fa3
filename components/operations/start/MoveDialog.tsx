import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { pick } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import AddDialog from '@/components/groups/dialog/AddDialog';
import OperationReview from '@/components/operations/review/OperationReview';
import { TextControl } from '@/components/ui/fields';
import { FormDialog } from '@/components/ui/FormDialog';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { useCheckedForm } from '@/components/ui/useCheckedForm';
import { clusterUrl } from '@/lib/api/route-url';
import { toFormValues } from '@/lib/features/groups/form-values';
import type { CreateGroup } from '@/lib/features/groups/schemas';
import { EMPTY_FORM, readOperationForm, type OperationForm } from '@/lib/features/operations/form';
import type { MoveGroup } from '@/lib/features/operations/schemas';
import { PaceFields } from './PaceFields';

/** First the form of the new group, and then how the pods get there. */
export default function MoveDialog({ group, onClose }: { group: string; onClose: () => void }): ReactNode {
  const cluster = useCluster();
  const old = useOnce(clusterUrl(cluster, 'groups/:group', { group }));
  const [create, setCreate] = useState<CreateGroup>();
  const [request, setRequest] = useState<MoveGroup>();
  const { methods, reading } = useCheckedForm(EMPTY_FORM, (values: OperationForm) =>
    readOperationForm(values, ['batch']),
  );
  const submit = methods.handleSubmit(
    () =>
      create &&
      setRequest({
        type: 'move-group',
        cluster,
        group: { name: group },
        create,
        batch: reading.batch ?? 1,
        ...reading.pace,
      }),
  );
  const title = `Move ${group} to a new group`;
  if (!old.data) return <QueryDialog title={title} queries={[old]} onClose={onClose} />;
  return (
    <>
      <AddDialog
        title={title}
        source={group}
        // A copy of `default` would start with one machine, and this one has to take all its pods.
        edits={pick(toFormValues(old.data.values, group), [
          'replicas',
          'method',
          'autoscaling',
          'allowFewerThanTwo',
        ])}
        onNext={(change) => change.type === 'create-group' && setCreate(change)}
        onClose={onClose}
      />
      {create && (
        <FormProvider {...methods}>
          <FormDialog
            title={`Move ${group} to ${create.name}`}
            submitLabel="Review"
            dirty={false}
            onSubmit={() => void submit()}
            onClose={() => setCreate(undefined)}
          >
            <Stack spacing={2.5}>
              <Typography>
                Nodedeck creates {create.name} and waits until it is Ready. Then it cordons {group} and drains
                it in batches. It deletes {group} only after a last approval, and until then you can turn
                back.
              </Typography>
              <PaceFields soakHelp="How long to watch after the last drain, for example 1h.">
                <TextControl
                  name="batch"
                  label="Nodes in a batch"
                  help="After each batch, the workloads must be healthy."
                  autoFocus
                />
              </PaceFields>
            </Stack>
          </FormDialog>
        </FormProvider>
      )}
      {request && <OperationReview isOverForm request={request} onClose={() => setRequest(undefined)} />}
    </>
  );
}
