import Box from '@mui/material/Box';
import FormHelperText from '@mui/material/FormHelperText';
import Stack from '@mui/material/Stack';
import type { ReactNode } from 'react';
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
  if (control.type === 'text') return <TextInput {...props} codec={control.codec} />;
  if (control.type === 'choice') return <ChoiceInput {...props} choices={control.choices} />;
  const Members = control.type === 'yaml' ? YamlInput : MEMBERS[control.type];
  const shownError = control.type !== 'yaml' && error;
  return (
    <Stack
      role={control.type === 'yaml' ? undefined : 'group'}
      aria-label={control.type === 'yaml' ? undefined : label}
      spacing={2}
    >
      {(shownError || help) && (
        <FormHelperText error={!!shownError}>{shownError || <Help text={help ?? ''} />}</FormHelperText>
      )}
      <Box>
        <Members node={node} label={label} />
      </Box>
    </Stack>
  );
}

/** A field among others: one line, or a section that opens. */
export function SchemaField(props: InputProps): ReactNode {
  const { errors, unstored } = useDraft();
  const { node, label } = props;
  if (isInline(node)) return <SchemaControl {...props} />;
  const hasProblem = [...errors.map(({ path }) => path), ...unstored].some((path) =>
    isWithin(path, node.path),
  );
  return (
    <Section label={label} summary={contentsOf(node)} hasProblem={hasProblem}>
      <SchemaControl {...props} />
    </Section>
  );
}
