import Add from '@mui/icons-material/Add';
import SwapHoriz from '@mui/icons-material/SwapHoriz';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Chip from '@mui/material/Chip';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useFieldArray, useFormContext } from 'react-hook-form';
import { ActionButton } from '@/components/ui/ActionButton';
import { CheckControl } from '@/components/ui/fields';
import type { StringMap } from '@/lib/kube/object';
import { formatToleration } from '@/lib/features/placement/describe';
import {
  BLANK_TERM,
  isBlank,
  toTerm,
  toTermValues,
  type FormValues,
  type TermList,
} from '@/lib/features/placement/form';
import { withPin, type Pin } from '@/lib/features/placement/pin';
import { narrowed, selectorTerm } from '@/lib/features/placement/resolve';
import { PinMenu } from './PinMenu';
import { TermCard } from './TermCard';

interface Props {
  values: FormValues;
  paired: boolean;
  /** What is left of a workload's selector. A namespace has none. */
  nodeSelector?: StringMap;
}

function Section({ title, help, children }: { title: string; help: string; children: ReactNode }): ReactNode {
  return (
    <Box component="section" aria-label={title} sx={{ display: 'grid', gap: 1 }}>
      <div>
        <Typography variant="h3">{title}</Typography>
        <Typography variant="body2" color="textSecondary">
          {help}
        </Typography>
      </div>
      {children}
    </Box>
  );
}

const ROW = { display: 'flex', flexWrap: 'wrap', gap: 1 };

export function TermsForm({ values, paired, nodeSelector }: Props): ReactNode {
  const { control, setValue } = useFormContext<FormValues>();
  const lists = {
    required: useFieldArray({ control, name: 'required' }),
    preferred: useFieldArray({ control, name: 'preferred' }),
  };
  const { tolerations } = values;
  const begun = values.required.filter((term) => !isBlank(term));

  const pin = (chosen: Pin, pins: Pin[]): void => {
    const pinned = withPin({ required: begun.map(toTerm), tolerations }, chosen, pins);
    lists.required.replace(pinned.required.map((term) => toTermValues(term)));
    setValue('tolerations', pinned.tolerations);
  };
  // A selector holds beside every term, so each term takes it over.
  const convert = (selector: StringMap): void => {
    lists.required.replace(
      narrowed(begun.map(toTerm), selectorTerm(selector)).map((term) => toTermValues(term)),
    );
    setValue('convert', selector);
  };
  const cards = (list: TermList): ReactNode =>
    lists[list].fields.map(({ id }, index) => (
      <TermCard
        key={id}
        list={list}
        index={index}
        term={values[list][index]}
        paired={paired}
        onRemove={() => lists[list].remove(index)}
      />
    ));
  const addButton = (list: TermList): ReactNode => (
    <Button
      startIcon={<Add />}
      onClick={() =>
        lists[list].append(BLANK_TERM, { focusName: `${list}.${values[list].length}.expressions.0.key` })
      }
    >
      Add {list} term
    </Button>
  );

  return (
    <Box sx={{ display: 'grid', gap: 2.5 }}>
      {nodeSelector ? (
        <CheckControl name="replace" label="Replace the namespace's terms" />
      ) : (
        <CheckControl name="skipDaemonSets" label="Leave DaemonSets out" />
      )}
      <Section title="Required terms" help="A node qualifies when it satisfies any one term in full.">
        {cards('required')}
        <Box sx={ROW}>
          {addButton('required')}
          <PinMenu onPin={pin} />
          {nodeSelector && (
            <ActionButton
              startIcon={<SwapHoriz />}
              obstacle={
                Object.keys(nodeSelector).length === 0 && 'This workload has no nodeSelector left to convert.'
              }
              onClick={() => convert(nodeSelector)}
            >
              Convert nodeSelector
            </ActionButton>
          )}
        </Box>
      </Section>
      <Section
        title="Preferred terms"
        help="These only rank the nodes that qualify, by the sum of their weights."
      >
        {cards('preferred')}
        <Box sx={ROW}>{addButton('preferred')}</Box>
      </Section>
      {tolerations.length > 0 && (
        <Section title="Tolerations" help="These are added to the ones that a pod template already has.">
          <Box sx={ROW}>
            {tolerations.map((toleration, index) => (
              <Chip
                key={index}
                label={formatToleration(toleration)}
                onDelete={() => setValue('tolerations', tolerations.toSpliced(index, 1))}
              />
            ))}
          </Box>
        </Section>
      )}
    </Box>
  );
}
