import { zodResolver } from '@hookform/resolvers/zod';
import Box from '@mui/material/Box';
import { useState, type ReactNode } from 'react';
import { FormProvider, useForm, type FieldValues, type UseFormReturn } from 'react-hook-form';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { TextControl } from '@/components/ui/fields';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { EntriesControl, RowsControl } from '@/components/ui/RowsControl';
import { isReservedTaint } from '@/lib/features/groups/taint-rules';
import { labelsFormSchema, taintsFormSchema } from '@/lib/features/nodes/metadata-form';
import type { NodeMetadata } from '@/lib/features/nodes/schemas';
import { NODE, type Node } from '@/lib/kube/node';
import { need } from '@/lib/capi/rights';
import { TAINT_EFFECTS } from '@/lib/kube/taints';

interface Props {
  node: Node;
  onClose: () => void;
}

interface FormProps<Values extends FieldValues, Read extends NodeMetadata> extends Props {
  title: string;
  opened: NodeMetadata;
  methods: UseFormReturn<Values, unknown, Read>;
  children: ReactNode;
}

const ONE_NODE = 'These are for this node only, and are lost when its machine is replaced.';
const EFFECTS = TAINT_EFFECTS.map((value) => ({ value }));

function MetadataForm<Values extends FieldValues, Read extends NodeMetadata>(
  props: FormProps<Values, Read>,
): ReactNode {
  const { title, node, opened, methods, onClose, children } = props;
  const cluster = useCluster();
  const review = useReview();
  const writeObstacle = useWriteObstacle('workload')(need('patch', NODE));
  const { isDirty } = methods.formState;
  const submit = methods.handleSubmit((to) =>
    review({ cluster, change: { type: 'edit-node', node: node.name, from: opened, to }, onApplied: onClose }),
  );
  return (
    <FormProvider {...methods}>
      <FormDialog
        title={title}
        dirty={isDirty}
        obstacle={writeObstacle ?? (!isDirty && UNCHANGED)}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        {children}
      </FormDialog>
    </FormProvider>
  );
}

function LabelsDialog(props: Props): ReactNode {
  const [labels] = useState(props.node.labels);
  const methods = useForm({
    defaultValues: { labels: Object.entries(labels).map(([key, value]) => ({ key, value })) },
    resolver: zodResolver(labelsFormSchema),
  });
  return (
    <MetadataForm {...props} title="Edit labels" opened={{ labels }} methods={methods}>
      <EntriesControl
        name="labels"
        label={props.node.name}
        noun="label"
        help={`${ONE_NODE} A key may be typed as key=value.`}
      />
    </MetadataForm>
  );
}

function TaintsDialog(props: Props): ReactNode {
  // Those of Kubernetes and Cluster API stay on the node, unseen and untouched.
  const [taints] = useState(props.node.taints.filter(({ key }) => !isReservedTaint(key)));
  const methods = useForm({
    defaultValues: { taints: taints.map(({ key, value = '', effect }) => ({ key, value, effect })) },
    resolver: zodResolver(taintsFormSchema),
  });
  return (
    <MetadataForm {...props} title="Edit taints" opened={{ taints }} methods={methods}>
      <RowsControl
        name="taints"
        label={props.node.name}
        noun="taint"
        help={`${ONE_NODE} A key may be typed as key=value:Effect.`}
        blank={{ key: '', value: '', effect: 'NoSchedule' }}
        row={(prefix) => (
          <Box sx={{ flex: 1, display: 'grid', gap: 2, gridTemplateColumns: { sm: '3fr 2fr 180px' } }}>
            <TextControl name={`${prefix}.key`} label="Key" />
            <TextControl name={`${prefix}.value`} label="Value" />
            <TextControl name={`${prefix}.effect`} label="Effect" options={EFFECTS} />
          </Box>
        )}
      />
    </MetadataForm>
  );
}

/** Each form keeps the node as it was when it opened, so that live updates never overwrite a draft. */
export default function MetadataDialog({
  field,
  ...props
}: Props & { field: keyof NodeMetadata }): ReactNode {
  return field === 'labels' ? <LabelsDialog {...props} /> : <TaintsDialog {...props} />;
}
