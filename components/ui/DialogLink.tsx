import Link, { type LinkProps } from '@mui/material/Link';
import { mapValues } from 'es-toolkit';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import type { Query } from '@/lib/api/urls';

type Props = Pick<LinkProps, 'color' | 'underline' | 'children'> & { query: Query };

/** Looks like a link, and opens the dialog that `query` stands for in the URL. */
export function DialogLink({ query, ...props }: Props): ReactNode {
  const [, setParams] = useQueryStates(mapValues(query, () => parseAsString));
  return (
    <Link
      component="button"
      aria-haspopup="dialog"
      onClick={() =>
        void setParams(
          mapValues(query, (value) => value?.toString() ?? null),
          NEW_HISTORY_ENTRY,
        )
      }
      sx={{ font: 'inherit', verticalAlign: 'baseline', textAlign: 'left' }}
      {...props}
    />
  );
}
