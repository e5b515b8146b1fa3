import ExpandMore from '@mui/icons-material/ExpandMore';
import Box from '@mui/material/Box';
import ButtonBase from '@mui/material/ButtonBase';
import { lazy, Suspense, type ReactNode } from 'react';
import { useUrlState } from '@/components/data/url-state';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { Summary } from './Summary';

const DiagnosisDetail = lazy(() => import('./DiagnosisDetail'));

/** The root cause in one line, which opens to the evidence and the next step. */
export function DiagnosisLine({ diagnosis }: { diagnosis: Diagnosis }): ReactNode {
  const { params, update } = useUrlState();
  const open = params.why === diagnosis.id;
  return (
    <Box sx={{ minWidth: 0 }}>
      <ButtonBase
        aria-expanded={open}
        onClick={() => update({ why: open ? undefined : diagnosis.id })}
        sx={{
          font: 'inherit',
          textAlign: 'left',
          alignItems: 'start',
          gap: 1,
          borderRadius: 1,
          '&:hover': { bgcolor: 'action.hover' },
        }}
      >
        <Summary diagnosis={diagnosis} />
        <Box component="span" sx={{ display: 'inline-flex', alignItems: 'center', color: 'primary.main' }}>
          Why
          <ExpandMore sx={{ fontSize: 18, rotate: open ? '180deg' : undefined }} />
        </Box>
      </ButtonBase>
      {open && (
        <Suspense>
          <DiagnosisDetail diagnosis={diagnosis} />
        </Suspense>
      )}
    </Box>
  );
}
