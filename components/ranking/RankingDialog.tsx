import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogTitle from '@mui/material/DialogTitle';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { useDeferredValue, useMemo, type ReactNode } from 'react';
import { FormProvider, useForm, useWatch } from 'react-hook-form';
import { CodeControl, TextControl } from '@/components/ui/fields';
import { Status } from '@/components/ui/Status';
import type { WorkloadId } from '@/lib/features/placement/workload';
import { readPastedPods } from '@/lib/features/ranking/subject';
import { RankingTable } from './RankingTable';

function Pasted(): ReactNode {
  const methods = useForm({ defaultValues: { manifest: '', choice: '' } });
  const { manifest = '', choice } = useWatch({ control: methods.control });
  const text = useDeferredValue(manifest);
  const read = useMemo(() => (text.trim() ? readPastedPods(text) : { pods: [] }), [text]);
  const pods = 'pods' in read ? read.pods : [];
  const pod = pods.find(({ name }) => name === choice) ?? pods[0];
  return (
    <FormProvider {...methods}>
      <CodeControl
        name="manifest"
        label="Manifest"
        rows={8}
        autoFocus
        help="A Pod or a workload, as YAML or JSON. For one that exists, use its row under Pods or Placement."
      />
      {'problem' in read && (
        <div role="alert">
          <Status tone="error">{read.problem}</Status>
        </div>
      )}
      {pods.length > 1 && (
        <TextControl
          name="choice"
          label="Workload"
          options={pods.map(({ name }, index) => ({ value: index ? name : '', label: name }))}
        />
      )}
      {pod && <RankingTable key={pod.spec} subject={{ spec: pod.spec }} />}
    </FormProvider>
  );
}

/** `subject` is `NAMESPACE/KIND/NAME`. Anything else asks for a manifest. */
export default function RankingDialog({
  subject,
  onClose,
}: {
  subject: string;
  onClose: () => void;
}): ReactNode {
  const [namespace = '', kind, name] = subject.split('/');
  return (
    <Dialog open maxWidth="md" onClose={onClose}>
      <DialogTitle>Which group serves this pod</DialogTitle>
      <DialogContent dividers>
        <Stack spacing={2} sx={{ pt: 0.5 }}>
          {kind && name ? (
            <>
              <Typography color="textSecondary">{`${kind} ${namespace}/${name}`}</Typography>
              <RankingTable
                // The server refuses a kind that it does not know, and says which ones it takes.
                subject={
                  kind === 'Pod'
                    ? { namespace, pod: name }
                    : { namespace, kind: kind as WorkloadId['kind'], name }
                }
              />
            </>
          ) : (
            <Pasted />
          )}
        </Stack>
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Close</Button>
      </DialogActions>
    </Dialog>
  );
}
