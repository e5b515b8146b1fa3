import Close from '@mui/icons-material/Close';
import Box from '@mui/material/Box';
import IconButton from '@mui/material/IconButton';
import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useFormContext } from 'react-hook-form';
import { TextControl } from '@/components/ui/fields';
import { OPERATORS, takesValues } from '@/lib/kube/selector';
import {
  formatValue,
  parseValues,
  type ExpressionValues,
  type FormValues,
  type TermList,
} from '@/lib/features/placement/form';
import { cleanInput, compareNames } from '@/lib/base/text';
import { useNodes } from './node-labels';
import { SuggestControl } from './SuggestControl';

interface Props {
  name: `${TermList}.${number}.expressions.${number}`;
  number: number;
  expression: ExpressionValues;
  onRemove: () => void;
}

const LAST_WORD = /[^,\s]*$/;

const containing = (options: string[], text: string): string[] =>
  options.filter((option) => option.toLowerCase().includes(cleanInput(text).toLowerCase()));

export function ExpressionRow({ name, number, expression, onRemove }: Props): ReactNode {
  const { setValue } = useFormContext<FormValues>();
  const { keys, classes = [] } = useNodes();
  const { operator, field } = expression;
  const key = cleanInput(expression.key);
  const found = classes.flatMap(({ name: node, labels }) =>
    field ? node : Object.hasOwn(labels, key) ? (labels[key] ?? []) : [],
  );
  const known = uniq(found.map(formatValue)).sort(compareNames);

  // After a whole value, the others are offered beside it.
  const unfinished = (text: string): string => {
    const word = LAST_WORD.exec(text)?.[0] ?? '';
    return known.includes(word) ? '' : word;
  };
  const chosen = (text: string): string[] =>
    parseValues(text.slice(0, text.length - unfinished(text).length)).map(formatValue);
  const splitPair = (text: string): void => {
    const [, left, right] = /^([^=!]+)=([^=]+)$/.exec(cleanInput(text)) ?? [];
    if (!left || !right || expression.values) return;
    setValue(`${name}.key`, left.trim(), { shouldValidate: true });
    setValue(`${name}.values`, right.trim(), { shouldValidate: true });
  };

  return (
    <Box
      role="group"
      aria-label={`Expression ${number}`}
      sx={{
        display: 'grid',
        gridTemplateColumns: { xs: '1fr', sm: '5fr 146px 4fr auto' },
        gap: 1,
        alignItems: 'start',
      }}
    >
      <SuggestControl
        name={`${name}.key`}
        label={field ? 'Field' : 'Key'}
        optionsFor={(text) => (field ? [] : containing(keys, text).filter((option) => option !== text))}
        onBlur={splitPair}
      />
      <TextControl
        name={`${name}.operator`}
        label="Operator"
        options={OPERATORS.slice(0, field ? 2 : undefined).map((value) => ({ value }))}
      />
      {takesValues(operator) ? (
        <SuggestControl
          name={`${name}.values`}
          label="Values"
          placeholder="Separate with commas"
          optionsFor={(text) =>
            containing(known, unfinished(text)).filter((option) => !chosen(text).includes(option))
          }
          complete={(text, option) => [...chosen(text), option].join(', ')}
        />
      ) : (
        <span />
      )}
      <IconButton
        aria-label={`Remove expression ${number}`}
        onClick={onRemove}
        sx={{ mt: 0.5, justifySelf: 'end' }}
      >
        <Close fontSize="small" />
      </IconButton>
    </Box>
  );
}
