import { zodResolver } from '@hookform/resolvers/zod';
import Stack from '@mui/material/Stack';
import { useState, type ClipboardEvent, type ReactNode } from 'react';
import { FormProvider, useForm } from 'react-hook-form';
import type { z } from 'zod';
import { ConfirmDialog } from '@/components/ui/ConfirmDialog';
import { RadioControl, TextControl } from '@/components/ui/fields';
import { FormDialog } from '@/components/ui/FormDialog';
import { nameList } from '@/lib/base/text';
import type { GroupTaint } from '@/lib/capi/settings/values';
import { typedTaintSchema } from '@/lib/features/groups/taint-rules';
import { formatTaint, parseTaint, type Taint } from '@/lib/kube/taints';

/** A taint at join time has no propagation. */
export type DraftTaint = Taint & Partial<GroupTaint>;

interface Props {
  /** The one to edit; none to add. */
  taint?: DraftTaint;
  list: DraftTaint[];
  propagates: boolean;
  onPut: (taint: DraftTaint, replaced: DraftTaint[]) => void;
  onClose: () => void;
}

const EFFECTS = [
  { value: 'NoSchedule', help: 'New pods stay away unless they tolerate it.' },
  { value: 'PreferNoSchedule', help: 'New pods avoid these nodes where they can.' },
  { value: 'NoExecute', help: 'Running pods that do not tolerate it are deleted too.' },
];

const PROPAGATIONS = [
  { value: 'Always', help: 'Every node has it, and gets it back if someone removes it.' },
  { value: 'OnInitialization', help: 'Each new node gets it once. After that, it is left alone.' },
];

export function TaintDialog({ taint, list, propagates, onPut, onClose }: Props): ReactNode {
  const methods = useForm<z.input<typeof typedTaintSchema>, unknown, GroupTaint>({
    defaultValues: { key: '', value: '', effect: 'NoSchedule', propagation: 'Always', ...taint },
    resolver: zodResolver(typedTaintSchema),
  });
  const [clash, setClash] = useState<{ next: DraftTaint; twins: DraftTaint[] }>();
  const own = taint ? [taint] : [];

  const submit = methods.handleSubmit(({ propagation, ...plain }) => {
    const next = propagates ? { ...plain, propagation } : plain;
    // A key that the list already repeats may stay so, as long as the effects differ.
    const twins = list.filter(
      (other) =>
        other !== taint &&
        other.key === next.key &&
        (taint?.key !== next.key || other.effect === next.effect),
    );
    if (twins.length > 0) setClash({ next, twins });
    else onPut(next, own);
  });

  function fillFromPaste(event: ClipboardEvent): void {
    const pasted = parseTaint(event.clipboardData.getData('text'));
    if (!pasted?.value && !pasted?.effect) return;
    event.preventDefault();
    methods.reset({ ...methods.getValues(), value: '', ...pasted }, { keepDefaultValues: true });
  }

  return (
    <FormProvider {...methods}>
      <FormDialog
        title={taint ? 'Edit Taints' : 'Add Taints'}
        submitLabel={taint ? 'Update' : 'Add'}
        maxWidth="sm"
        dirty={false}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        <Stack spacing={2} sx={{ pt: 0.5 }}>
          <TextControl
            name="key"
            label="Key"
            help="Required. Paste key=value:Effect to fill all fields."
            autoFocus
            onPaste={fillFromPaste}
          />
          <TextControl name="value" label="Value" help="Optional." />
          <RadioControl name="effect" label="Effect" options={EFFECTS} />
          {propagates && <RadioControl name="propagation" label="Propagation" options={PROPAGATIONS} />}
        </Stack>
      </FormDialog>
      {clash && (
        <ConfirmDialog
          title="Replace the existing taint?"
          confirmLabel="Replace"
          onCancel={() => setClash(undefined)}
          onConfirm={() => onPut(clash.next, [...own, ...clash.twins])}
        >
          A key may occur only once, and the list already has {nameList(clash.twins.map(formatTaint))}.
        </ConfirmDialog>
      )}
    </FormProvider>
  );
}
