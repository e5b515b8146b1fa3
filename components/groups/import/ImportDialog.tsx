import UploadFile from '@mui/icons-material/UploadFile';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Chip from '@mui/material/Chip';
import Stack from '@mui/material/Stack';
import { uniq } from 'es-toolkit';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { FormProvider, useForm, useWatch } from 'react-hook-form';
import { CodeControl, TextControl } from '@/components/ui/fields';
import { FormDialog } from '@/components/ui/FormDialog';
import {
  MAX_IMPORT_BYTES,
  readAwsOutput,
  tooLarge,
  type AwsDocument,
} from '@/lib/features/groups/import/documents';
import { importGroup, type Imported } from '@/lib/features/groups/import/import';
import { decodeText } from '@/lib/base/decode';
import { ImportNotes } from './ImportNotes';

interface Props {
  onImport: (imported: Imported) => void;
  onClose: () => void;
}

function FilePicker({
  files,
  onChange,
}: {
  files: AwsDocument[];
  onChange: (files: AwsDocument[]) => void;
}): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [refusals, setRefusals] = useState<string[]>([]);

  async function add(chosen: File[]): Promise<void> {
    const results = await Promise.all(
      chosen.map(async (file): Promise<AwsDocument | string> => {
        if (file.size > MAX_IMPORT_BYTES) return tooLarge(file.name);
        const bytes = await file.arrayBuffer().catch(() => undefined);
        return bytes
          ? { name: file.name, text: decodeText(new Uint8Array(bytes)) }
          : `${file.name} cannot be read. Choose it again.`;
      }),
    );
    const added = results.filter((result) => typeof result !== 'string');
    setRefusals(results.filter((result) => typeof result === 'string'));
    onChange([...files.filter(({ name }) => !added.some((file) => file.name === name)), ...added]);
  }

  return (
    <>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
        <Button variant="outlined" startIcon={<UploadFile />} onClick={() => input.current?.click()}>
          Choose files
        </Button>
        <input
          ref={input}
          hidden
          multiple
          type="file"
          onChange={({ target }) => {
            void add([...(target.files ?? [])]);
            target.value = '';
          }}
        />
        {files.map((file) => (
          <Chip
            key={file.name}
            label={file.name}
            onDelete={() => onChange(files.filter((other) => other !== file))}
          />
        ))}
      </Box>
      {refusals.map((refusal) => (
        <Alert key={refusal} severity="error">
          {refusal}
        </Alert>
      ))}
    </>
  );
}

/** Reads the AWS CLI's output in the browser. Nothing is sent anywhere until the filled form is saved. */
export default function ImportDialog({ onImport, onClose }: Props): ReactNode {
  const methods = useForm({ defaultValues: { pasted: '', choice: '' } });
  const { pasted = '', choice } = useWatch({ control: methods.control });
  const [files, setFiles] = useState<AwsDocument[]>([]);
  const output = useMemo(
    () =>
      pasted.trim() || files.length > 0
        ? readAwsOutput([{ name: 'The pasted text', text: pasted }, ...files])
        : undefined,
    [pasted, files],
  );
  const { groups = [], versions = [] } = output && 'groups' in output ? output : {};
  const names = uniq(groups.map(({ AutoScalingGroupName }) => String(AutoScalingGroupName)));
  const group = groups.find(
    ({ AutoScalingGroupName }) => names.length === 1 || AutoScalingGroupName === choice,
  );
  const imported = group && importGroup(group, versions);

  return (
    <FormProvider {...methods}>
      <FormDialog
        title="Import an Auto Scaling group"
        submitLabel="Fill in the form"
        dirty={false}
        obstacle={!imported && (names.length > 1 ? 'Choose one of the groups.' : "Add the AWS CLI's output.")}
        onSubmit={() => imported && onImport(imported)}
        onClose={onClose}
      >
        <Stack spacing={2} sx={{ pt: 0.5 }}>
          <CodeControl
            name="pasted"
            label="AWS CLI output"
            rows={8}
            autoFocus
            help="JSON or YAML from aws autoscaling describe-auto-scaling-groups, and from aws ec2 describe-launch-template-versions if there is a launch template."
          />
          <FilePicker files={files} onChange={setFiles} />
          {output && 'problem' in output && <Alert severity="error">{output.problem}</Alert>}
          {names.length > 1 && (
            <TextControl
              name="choice"
              label="Auto Scaling group"
              options={[
                { value: '', label: `Choose one of ${names.length}` },
                ...names.map((value) => ({ value })),
              ]}
            />
          )}
          {imported && <ImportNotes imported={imported} />}
        </Stack>
      </FormDialog>
    </FormProvider>
  );
}
