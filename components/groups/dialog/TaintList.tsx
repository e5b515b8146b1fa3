import Add from '@mui/icons-material/Add';
import Close from '@mui/icons-material/Close';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Chip from '@mui/material/Chip';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { useState, type ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { describeTaintedNodes } from '@/components/groups/GroupFacts';
import { ActionButton } from '@/components/ui/ActionButton';
import { ConfirmDialog } from '@/components/ui/ConfirmDialog';
import { CopyButton } from '@/components/ui/CopyButton';
import { EmptyState } from '@/components/ui/EmptyState';
import { useMarkedHelp } from '@/components/ui/FieldMark';
import type { FormValues } from '@/lib/features/groups/form-values';
import { isReservedTaint, MAX_TAINTS } from '@/lib/features/groups/taint-rules';
import { formatTaint, taintId, tolerationFor } from '@/lib/kube/taints';
import { formatYaml } from '@/lib/base/yaml';
import { useGroupDraft } from './context';
import { TaintDialog, type DraftTaint } from './TaintDialog';

interface Props {
  name: 'taints' | 'joinTaints';
  title?: string;
  help: string;
}

export function TaintList({ name, title, help }: Props): ReactNode {
  const { form, live } = useGroupDraft();
  const { field, fieldState } = useController<FormValues, Props['name']>({ name });
  const taints: DraftTaint[] = field.value;
  const [editing, setEditing] = useState<DraftTaint | 'new'>();
  const [removing, setRemoving] = useState<DraftTaint>();
  const obstacle = form.unsupported[name];
  const markedHelp = useMarkedHelp([name], help);
  // Those of Kubernetes and Cluster API stay in the list, unseen and untouched.
  const shown = taints.filter(({ key }) => !isReservedTaint(key));

  /** Puts `taint` where the first of `replaced` stood, or last. */
  function put(taint: DraftTaint, replaced: DraftTaint[]): void {
    const place = taints.findIndex((each) => replaced.includes(each));
    field.onChange(
      taints
        .filter((each) => !replaced.includes(each))
        .toSpliced(place < 0 ? taints.length : place, 0, taint),
    );
    setEditing(undefined);
  }

  return (
    <Stack spacing={1}>
      {title && <Typography variant="h3">{title}</Typography>}
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 2 }}>
        <Typography color="textSecondary" sx={{ flex: 1 }}>
          {obstacle ?? markedHelp}
        </Typography>
        <ActionButton
          variant="outlined"
          startIcon={<Add />}
          obstacle={
            obstacle ?? (taints.length >= MAX_TAINTS && `A group can have at most ${MAX_TAINTS} taints.`)
          }
          onClick={() => setEditing('new')}
        >
          Add taint
        </ActionButton>
      </Box>
      {fieldState.error && <Alert severity="error">{fieldState.error.message}</Alert>}
      {shown.length === 0 && <EmptyState title="No Taints" />}
      {shown.map((taint) => {
        const text = formatTaint(taint);
        return (
          <Box key={taintId(taint)} sx={{ display: 'flex', alignItems: 'center', gap: 1.5 }}>
            <Chip
              size="medium"
              label={text}
              aria-label={text}
              disabled={!!obstacle}
              onClick={() => setEditing(taint)}
              onDelete={() => setRemoving(taint)}
              deleteIcon={<Close role="button" aria-hidden={false} aria-label={`Remove ${text}`} />}
            />
            <Typography variant="body2" color="textSecondary" sx={{ flex: 'none' }}>
              {[taint.propagation, live && `on ${describeTaintedNodes(live, text)}`]
                .filter(Boolean)
                .join(' · ')}
            </Typography>
            <CopyButton
              label={`Copy the toleration for ${taint.key}`}
              text={formatYaml({ tolerations: [tolerationFor(taint)] })}
            />
          </Box>
        );
      })}
      {editing && (
        <TaintDialog
          taint={editing === 'new' ? undefined : editing}
          list={taints}
          propagates={name === 'taints'}
          onPut={put}
          onClose={() => setEditing(undefined)}
        />
      )}
      {removing && (
        <ConfirmDialog
          title={`Remove ${formatTaint(removing)}?`}
          confirmLabel="Remove"
          onCancel={() => setRemoving(undefined)}
          onConfirm={() => {
            field.onChange(taints.filter((each) => each !== removing));
            setRemoving(undefined);
          }}
        >
          The nodes are not touched until you save.
        </ConfirmDialog>
      )}
    </Stack>
  );
}
