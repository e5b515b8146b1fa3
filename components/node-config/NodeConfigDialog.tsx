import Alert from '@mui/material/Alert';
import Autocomplete from '@mui/material/Autocomplete';
import Box from '@mui/material/Box';
import TextField from '@mui/material/TextField';
import { pick } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { FormProvider, type FieldPath } from 'react-hook-form';
import { useOnce } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { YamlLink } from '@/components/resources/YamlLink';
import { useReview } from '@/components/review/ReviewProvider';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { useFormTabs, type FormTab } from '@/components/ui/FormTabs';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { EntriesControl } from '@/components/ui/RowsControl';
import { useCheckedForm } from '@/components/ui/useCheckedForm';
import { YamlEditor } from '@/components/ui/YamlEditor';
import { clusterUrl } from '@/lib/api/route-url';
import { describeFinding } from '@/lib/api/wording';
import { groupNeed } from '@/lib/capi/rights';
import type { GroupId } from '@/lib/capi/group';
import { describeObstacle } from '@/lib/capi/wording';
import type { NodeConfig } from '@/lib/features/node-config/bootstrap/values';
import { nodeConfigTexts, readNodeConfigTexts, type NodeConfigTexts } from '@/lib/features/node-config/form';
import { changedParts } from '@/lib/features/node-config/rules';
import type { NodeConfigForm } from '@/lib/features/node-config/form-view';
import type { PoolRow } from '@/lib/features/node-config/pool-row';
import { AccessFields, FileFields, ScriptFields } from './BootstrapFields';
import { KubeletFields } from './KubeletFields';

interface Props {
  pool: PoolRow;
  onClose: () => void;
}

const titleOf = ({ name }: PoolRow): string => `Node Configuration: ${name}`;

function Editor({ pool, form, onClose }: Props & { form: NodeConfigForm }): ReactNode {
  const { values: opened, others } = form;
  const cluster = useCluster();
  const review = useReview();
  const writeObstacle = useWriteObstacle('management')(groupNeed('patch', pool, cluster.name));
  const [also, setAlso] = useState<GroupId[]>([]);
  const { methods, values, reading } = useCheckedForm(nodeConfigTexts(opened), (texts: NodeConfigTexts) =>
    readNodeConfigTexts(form, texts, describeFinding),
  );
  const { config, problems, controlFor } = reading;
  const changed = changedParts(opened, config);
  const dirty = changed.length + problems.length > 0;

  const kubelet = (
    <>
      <KubeletFields
        shift={{ before: opened.kubelet, after: config.kubelet, platform: 'kubeadm' }}
        sample={pool.sample ?? undefined}
      />
      <EntriesControl
        name="kubeletFlags"
        label="Other kubelet flags"
        noun="flag"
        help="Write each flag without its dashes. A flag wins over a setting that has the same meaning."
      />
    </>
  );
  const yaml = (
    <>
      <Alert severity="info">
        This is the spec of its {form.source?.kind}. Saving makes a copy and points the group at it.
      </Alert>
      <YamlEditor
        full
        label="YAML"
        value={values.bootstrap}
        onChange={(text) => methods.setValue('bootstrap', text)}
      />
      {problems[0] && <Alert severity="error">{problems[0].message}</Alert>}
    </>
  );
  const kubeadmTabs: FormTab[] = [
    { id: 'kubelet', label: 'Kubelet', content: kubelet },
    { id: 'files', label: 'Files', fields: ['files'], content: <FileFields /> },
    {
      id: 'scripts',
      label: 'Start-up scripts',
      fields: ['startupScript', 'afterJoinScript'],
      content: <ScriptFields commands={form.commands} />,
    },
    { id: 'access', label: 'NTP and SSH', fields: ['ntpServers', 'sshKeys'], content: <AccessFields /> },
  ];
  const tabs = useFormTabs(
    form.editor === 'yaml' ? [{ id: 'yaml', label: 'YAML', content: yaml }] : kubeadmTabs,
    Object.keys(methods.formState.errors),
  );

  const partsOf = (all: NodeConfig): Partial<NodeConfig> => pick(all, changed);
  const submit = methods.handleSubmit(
    () =>
      review({
        cluster,
        change: {
          type: 'configure-nodes',
          groups: [form.group, ...also],
          from: partsOf(opened),
          to: partsOf(config),
        },
        onApplied: onClose,
        onBlocked(blockers) {
          for (const blocker of blockers) {
            const control = controlFor(blocker) as FieldPath<NodeConfigTexts> | undefined;
            if (control) methods.setError(control, { message: blocker.message });
          }
        },
      }),
    (errors) => tabs.reveal(Object.keys(errors)),
  );
  const header = (
    <Box sx={{ px: 3, pt: 1 }}>
      {others.length > 0 && (
        <Autocomplete
          multiple
          size="small"
          options={others}
          value={also}
          getOptionLabel={({ name }) => name}
          onChange={(_, groups) => setAlso(groups)}
          renderInput={(input) => (
            <TextField
              {...input}
              label="Also apply to"
              helperText="They get your edits, and keep the rest of their own configuration."
            />
          )}
        />
      )}
      {tabs.bar}
    </Box>
  );
  return (
    <FormProvider {...methods}>
      <FormDialog
        tall
        title={titleOf(pool)}
        header={header}
        dirty={dirty}
        obstacle={writeObstacle ?? (!dirty && UNCHANGED)}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        {tabs.panels}
      </FormDialog>
    </FormProvider>
  );
}

export default function NodeConfigDialog({ pool, onClose }: Props): ReactNode {
  const query = useOnce(clusterUrl(useCluster(), 'pools/:pool/form', { pool: pool.name, kind: pool.kind }));
  const form = query.data;
  if (form?.editor) return <Editor pool={pool} form={form} onClose={onClose} />;
  return (
    <QueryDialog title={titleOf(pool)} queries={[query]} onClose={onClose}>
      <Alert severity="info">
        {form?.obstacle && describeObstacle(form.obstacle)}{' '}
        {form?.source && <YamlLink object={form.source}>Open the {form.source.kind} as YAML.</YamlLink>}
      </Alert>
    </QueryDialog>
  );
}
