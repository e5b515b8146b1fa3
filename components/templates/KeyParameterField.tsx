import FormControl from '@mui/material/FormControl';
import FormControlLabel from '@mui/material/FormControlLabel';
import FormHelperText from '@mui/material/FormHelperText';
import Switch from '@mui/material/Switch';
import type { ReactNode } from 'react';
import { useDraft, useErrorAt } from '@/components/schema-form/DraftProvider';
import { SchemaField } from '@/components/schema-form/SchemaField';
import { TextInput, type InputProps } from '@/components/schema-form/TextInput';
import { useMarkedHelp } from '@/components/ui/FieldMark';
import type { ImageOption } from '@/lib/providers';
import { parameterControl } from '@/lib/providers/form/control';
import type { FormNode } from '@/lib/providers/form/node';
import type { Host } from '@/lib/providers/hosts';
import type { KeyParameter } from '@/lib/providers/parameters';
import { describeStoredSize } from '@/lib/providers/size';
import { HostSelectorField } from './HostSelectorField';
import { SuggestInput } from './SuggestInput';

export interface ImageChoices {
  options: ImageOption[];
  loading: boolean;
  note?: string;
}

function PresenceSwitch({ node, label, help }: InputProps): ReactNode {
  const { onChange } = useDraft();
  const error = useErrorAt(node.path);
  const markedHelp = useMarkedHelp(node.path, help);
  const whenOn = node.original ?? {};
  const whenOff = node.original ? undefined : node.original;
  return (
    <FormControl error={!!error}>
      <FormControlLabel
        label={label}
        sx={{ ml: 0 }}
        control={
          <Switch checked={!!node.value} onChange={(_, on) => onChange(node.write(on ? whenOn : whenOff))} />
        }
      />
      <FormHelperText>{error ?? markedHelp}</FormHelperText>
    </FormControl>
  );
}

interface Props {
  parameter: KeyParameter;
  node: FormNode;
  images: ImageChoices;
  hosts?: Host[];
}

export function KeyParameterField({ parameter, node, images, hosts }: Props): ReactNode {
  const { label, help, role, storedAs, suggestions, unit } = parameter;
  const input = { node, label, help };
  const control = parameterControl(parameter, node);
  if (parameter.control === 'presence') return <PresenceSwitch {...input} />;
  if (parameter.control === 'hostSelector') return <HostSelectorField {...input} hosts={hosts} />;
  if (control.type !== 'text') return <SchemaField {...input} />;
  if (storedAs) {
    const stored = describeStoredSize(node.value, storedAs);
    return (
      <TextInput {...input} help={stored ? `${help} ${stored}` : help} codec={control.codec} unit="GiB" />
    );
  }
  if (role === 'image') {
    const name = images.options.find(({ value }) => value === String(node.value))?.label;
    return <SuggestInput {...input} help={name ?? help} options={images.options} loading={images.loading} />;
  }
  if (suggestions) return <SuggestInput {...input} options={suggestions.map((value) => ({ value }))} />;
  return <TextInput {...input} codec={control.codec} unit={unit} />;
}
