import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/Disclosure';
import { UnstoredContext, useUnstoredCount } from './unstored';

interface Props {
  label: string;
  summary?: string;
  /** Opens the section, and marks it should the user close it again. */
  hasError?: boolean;
  /** Beside the heading while the section is open. */
  action?: ReactNode;
  children: ReactNode;
}

/** A folded part of a form, which shows when a problem lies hidden inside. */
export function Section({ label, summary, hasError = false, action, children }: Props): ReactNode {
  const [unstored, tally] = useUnstoredCount();
  const aside = (open: boolean): ReactNode => {
    const flagged = !open && (hasError || unstored > 0);
    return (
      <>
        <Typography variant="caption" noWrap color={flagged ? 'error' : 'textSecondary'}>
          {flagged ? 'has a problem' : summary}
        </Typography>
        {open && action}
      </>
    );
  };
  return (
    <Disclosure label={label} demandsAttention={hasError} aside={aside}>
      <UnstoredContext value={tally}>{children}</UnstoredContext>
    </Disclosure>
  );
}
