import Add from '@mui/icons-material/Add';
import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import IconButton from '@mui/material/IconButton';
import Paper from '@mui/material/Paper';
import Typography from '@mui/material/Typography';
import { upperFirst } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useFieldArray, useFormContext, useFormState } from 'react-hook-form';
import { TextControl } from '@/components/ui/fields';
import { emptyTermEffect } from '@/lib/features/placement/describe';
import {
  BLANK_EXPRESSION,
  BLANK_TERM,
  toNodeTerm,
  toTerm,
  type FormValues,
  type TermList,
  type TermValues,
} from '@/lib/features/placement/form';
import { describeProblem, NO_EXPRESSION } from '@/lib/features/placement/problems';
import { ExpressionRow } from './ExpressionRow';
import { MatchCount } from './MatchCount';

interface Props {
  list: TermList;
  index: number;
  term?: TermValues;
  /** Whether both levels have required terms. */
  paired: boolean;
  onRemove: () => void;
}

export function TermCard({ list, index, term = BLANK_TERM, paired, onRemove }: Props): ReactNode {
  const { control } = useFormContext<FormValues>();
  const { isSubmitted } = useFormState({ control });
  const { fields, append, remove } = useFieldArray({ control, name: `${list}.${index}.expressions` });
  const title = `${list} term ${index + 1}`;
  const requirements = toNodeTerm(term);
  const empty = requirements.length === 0;
  return (
    <Paper
      role="group"
      aria-label={upperFirst(title)}
      variant="outlined"
      sx={{ display: 'grid', gap: 1.5, p: 1.5, pb: 0.5 }}
    >
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 2, mt: -0.5 }}>
        <Typography variant="body2" sx={{ fontWeight: 600 }}>
          {upperFirst(title)}
        </Typography>
        {!empty && <MatchCount required={[requirements]} />}
        <IconButton aria-label={`Remove ${title}`} onClick={onRemove} sx={{ ml: 'auto' }}>
          <DeleteOutlined fontSize="small" />
        </IconButton>
      </Box>
      {empty && (term.stored || isSubmitted) && (
        <Alert severity={isSubmitted ? 'error' : 'warning'}>
          {describeProblem({ path: [list, index], message: NO_EXPRESSION })}{' '}
          {term.stored && list === 'required' && emptyTermEffect(toTerm(term), paired)}
        </Alert>
      )}
      {fields.map(({ id, ...initial }, row) => (
        <ExpressionRow
          key={id}
          name={`${list}.${index}.expressions.${row}`}
          number={row + 1}
          expression={term.expressions[row] ?? initial}
          onRemove={() => remove(row)}
        />
      ))}
      <Box sx={{ display: 'flex', justifyContent: 'space-between', alignItems: 'start', mt: -0.5 }}>
        <Button startIcon={<Add />} onClick={() => append(BLANK_EXPRESSION)}>
          Add expression
        </Button>
        {list === 'preferred' && (
          <TextControl
            name={`preferred.${index}.weight`}
            label="Weight"
            help="1 to 100"
            sx={{ width: 140, mt: 0.5 }}
          />
        )}
      </Box>
    </Paper>
  );
}
