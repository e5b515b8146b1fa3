import Button from '@mui/material/Button';
import FormHelperText from '@mui/material/FormHelperText';
import Stack from '@mui/material/Stack';
import type { ReactNode } from 'react';
import { useMarkedHelp } from '@/components/ui/FieldMark';
import { controlOf, isInline, isWithin } from '@/lib/providers/form/control';
import { contentsOf } from '@/lib/providers/form/wording';
import { useDraft, useErrorAt } from './DraftProvider';
import { Help } from './layout';
import { ObjectFields, UnionFields } from './ObjectFields';
import { ListRows, MapRows } from './Rows';
import { Section } from './Section';
import { ChoiceInput, TextInput, type InputProps } from './TextInput';
import { YamlInput } from './YamlInput';

const MEMBERS = { object: ObjectFields, union: UnionFields, list: ListRows, map: MapRows };

/** The control that the node's schema asks for, laid open. */
export function SchemaControl(props: InputProps): ReactNode {
  const { node, label, help } = props;
  const error = useErrorAt(node.path);
  const control = controlOf(node);
  const markedHelp = useMarkedHelp(node.path, help && <Help text={help} />);
  if (control.type === 'text') return <TextInput {...props} codec={control.codec} />;
  if (control.type === 'choice') return <ChoiceInput {...props} choices={control.choices} />;
  const helperText = markedHelp && <FormHelperText>{markedHelp}</FormHelperText>;
  if (control.type === 'yaml')
    return (
      <Stack spacing={1}>
        {helperText}
        <YamlInput node={node} label={label} />
      </Stack>
    );
  const Members = MEMBERS[control.type];
  return (
    <Stack role="group" aria-label={label} spacing={2}>
      {error ? <FormHelperText error>{error}</FormHelperText> : helperText}
      <Members node={node} label={label} Control={SchemaControl} Field={SchemaField} />
    </Stack>
  );
}

/** A field among others: one line, or a section that opens. */
export function SchemaField(props: InputProps): ReactNode {
  const { errors, onChange } = useDraft();
  const { node, label } = props;
  if (isInline(node)) return <SchemaControl {...props} />;
  const clear = node.value !== undefined && !node.required && (
    <Button size="small" aria-label={`Clear ${label}`} onClick={() => onChange(node.write(undefined))}>
      Clear
    </Button>
  );
  return (
    <Section
      label={label}
      summary={contentsOf(node)}
      hasError={errors.some(({ path }) => isWithin(path, node.path))}
      action={clear}
    >
      <SchemaControl {...props} />
    </Section>
  );
}
