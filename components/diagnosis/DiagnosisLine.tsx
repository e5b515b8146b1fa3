import ExpandMore from '@mui/icons-material/ExpandMore';
import Box from '@mui/material/Box';
import ButtonBase from '@mui/material/ButtonBase';
import { useQueryState } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import type { DiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import { Summary } from './Summary';

const DiagnosisDetail = lazy(() => import('./DiagnosisDetail'));

/** The root cause in one line, which opens to the evidence and the next step. */
export function DiagnosisLine({ diagnosis }: { diagnosis: DiagnosisView }): ReactNode {
  const [why, setWhy] = useQueryState('why');
  const open = why === diagnosis.id;
  return (
    <Box sx={{ minWidth: 0 }}>
      <ButtonBase
        aria-expanded={open}
        onClick={() => void setWhy(open ? null : diagnosis.id)}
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
