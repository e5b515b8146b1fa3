import Link, { type LinkProps } from '@mui/material/Link';
import type { ReactNode } from 'react';
import { useUrlState } from '@/components/data/url-state';
import type { Query } from '@/lib/urls';

type Props = Pick<LinkProps, 'color' | 'underline' | 'children'> & { query: Query };

/** Looks like a link, and opens the dialog that `query` stands for in the URL. */
export function DialogLink({ query, ...props }: Props): ReactNode {
  const { update } = useUrlState();
  return (
    <Link
      component="button"
      aria-haspopup="dialog"
      onClick={() => update(query, 'push')}
      sx={{ font: 'inherit', verticalAlign: 'baseline', textAlign: 'left' }}
      {...props}
    />
  );
}
