import MenuItem from '@mui/material/MenuItem';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import { dequal as equal } from 'dequal';
import { useState, type ReactNode } from 'react';
import { childrenOf, isInline, switchedUnion } from '@/lib/providers/form/control';
import type { FormNode } from '@/lib/providers/form/node';
import { helpOf, nameOf } from '@/lib/providers/form/wording';
import { useDraft } from './DraftProvider';
import { FieldGrid } from './layout';
import type { MembersProps } from './members';

export function ObjectFields({ node, Field }: MembersProps): ReactNode {
  const { hidden = [] } = useDraft();
  const fields = childrenOf(node).filter(
    ({ path, value, original }) => value || original || !hidden.some((other) => equal(other, path)),
  );
  const inline = fields.filter(isInline);
  const sections = fields.filter((field) => !isInline(field));
  const fieldOf = (field: FormNode): ReactNode => (
    <Field key={nameOf(field)} node={field} label={nameOf(field)} help={helpOf(field)} />
  );
  return (
    <Stack spacing={1.5}>
      {inline.length > 0 && <FieldGrid>{inline.map(fieldOf)}</FieldGrid>}
      {sections.length > 0 && <div>{sections.map(fieldOf)}</div>}
    </Stack>
  );
}

/** An object that takes just one of its fields. */
export function UnionFields({ node, Control }: MembersProps): ReactNode {
  const { onChange } = useDraft();
  const alternatives = childrenOf(node);
  const filled = alternatives.find(({ value }) => value !== undefined);
  // Remembered, so that the alternative stays on screen when its text is cleared.
  const [chosen, setChosen] = useState<string>();
  if (filled && nameOf(filled) !== chosen) setChosen(nameOf(filled));
  const shown =
    filled ?? alternatives.find((alternative) => nameOf(alternative) === chosen) ?? alternatives[0];
  if (!shown) return null;

  function choose(key: string): void {
    setChosen(key);
    onChange(node.write(switchedUnion(node, key)));
  }

  const control = <Control key={nameOf(shown)} node={shown} label={nameOf(shown)} help={helpOf(shown)} />;
  return (
    <Stack spacing={2}>
      <FieldGrid>
        <TextField
          select
          label="Given by"
          value={nameOf(shown)}
          onChange={(event) => choose(event.target.value)}
        >
          {alternatives.map(nameOf).map((key) => (
            <MenuItem key={key} value={key}>
              {key}
            </MenuItem>
          ))}
        </TextField>
        {isInline(shown) && control}
      </FieldGrid>
      {!isInline(shown) && control}
    </Stack>
  );
}
