import Alert, { type AlertColor } from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import Typography from '@mui/material/Typography';
import { useId, useState, type ReactNode } from 'react';
import { Status } from '@/components/ui/Status';
import type { ForesightText, PredictionText } from '@/lib/foresight/wording';
import { isAlarming, type Severity } from '@/lib/plan/finding';

const COLORS: Record<Severity, AlertColor> = {
  blocker: 'error',
  danger: 'error',
  warning: 'warning',
  info: 'info',
  good: 'success',
};

/** Above alarming predictions it stays plain, and leaves the colour to them. */
export function Headline({ headline, context, severity }: ForesightText): ReactNode {
  const text = (
    <>
      <Typography component="h3" sx={{ fontWeight: 600, fontSize: '1rem' }}>
        {headline}
      </Typography>{' '}
      {context.join(' ')}
    </>
  );
  if (isAlarming({ severity })) return <div>{text}</div>;
  return (
    <Alert severity={COLORS[severity]} role="none">
      {text}
    </Alert>
  );
}

export function Folded({ message, details }: Pick<PredictionText, 'message' | 'details'>): ReactNode {
  const [open, setOpen] = useState(false);
  const messageId = useId();
  if (details.length === 0) return message;
  return (
    <>
      <span id={messageId}>{message}</span>{' '}
      <Link
        component="button"
        color="inherit"
        underline="always"
        aria-expanded={open}
        aria-describedby={messageId}
        onClick={() => setOpen(!open)}
        sx={{ font: 'inherit', verticalAlign: 'baseline' }}
      >
        Details
      </Link>
      {open && (
        <Box
          component="span"
          role="list"
          tabIndex={0}
          sx={{ display: 'block', mt: 0.5, maxHeight: 220, overflow: 'auto' }}
        >
          {details.map((detail) => (
            <Box
              component="span"
              role="listitem"
              key={detail}
              sx={{ display: 'block', overflowWrap: 'anywhere' }}
            >
              {detail}
            </Box>
          ))}
        </Box>
      )}
    </>
  );
}

export function Predictions({ predictions }: Pick<ForesightText, 'predictions'>): ReactNode {
  return predictions.map((prediction) =>
    isAlarming(prediction) ? (
      <Alert key={prediction.message} severity={COLORS[prediction.severity]}>
        <Folded {...prediction} />
      </Alert>
    ) : (
      <Status key={prediction.message} tone={prediction.severity === 'good' ? 'good' : 'info'}>
        <Folded {...prediction} />
      </Status>
    ),
  );
}
