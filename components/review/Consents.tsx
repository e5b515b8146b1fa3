import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import TextField from '@mui/material/TextField';
import { useState, type ReactNode } from 'react';
import type { ApplyRequest } from '@/lib/api/changes';
import type { Review, Worded } from '@/lib/api/review';
import { cleanInput } from '@/lib/base/text';
import { takesTick, type Consent } from '@/lib/plan/consent';

interface ConsentState {
  required: Worded<Consent>[];
  confirmName?: string;
  ticked: Consent[];
  setTicked(ticked: Consent[]): void;
  typedName: string;
  setTypedName(name: string): void;
  /** What goes to the server with Apply. */
  given: Pick<ApplyRequest, 'accepted' | 'typedName'>;
  /** What the operator still has to do. */
  obstacle?: string;
}

export function useConsents(review: Pick<Review, 'consents' | 'confirmName'> | undefined): ConsentState {
  const { consents: required = [], confirmName } = review ?? {};
  const [typedName, setTypedName] = useState('');
  // These are the very objects of one review, so a new review starts without a tick.
  const [ticked, setTicked] = useState<Consent[]>([]);
  const boxes = required.filter(takesTick);
  const accepted = boxes.filter((box) => ticked.includes(box)).map(({ kind }) => kind);

  function obstacle(): string | undefined {
    if (confirmName && cleanInput(typedName) !== confirmName) return `Type ${confirmName} first.`;
    if (accepted.length === boxes.length) return undefined;
    return boxes.length > 1 ? 'Tick every box first.' : 'Tick the box first.';
  }

  return {
    required,
    confirmName,
    ticked,
    setTicked,
    typedName,
    setTypedName,
    given: { accepted, typedName },
    obstacle: obstacle(),
  };
}

/** It stands outside the part that scrolls, so that what Apply waits for is always in sight. */
export function Consents({
  required,
  confirmName,
  ticked,
  setTicked,
  typedName,
  setTypedName,
  obstacle,
}: ConsentState): ReactNode {
  if (required.length === 0 && !confirmName) return null;
  return (
    <Box
      role="group"
      aria-label="Consents"
      sx={{ display: 'grid', flex: 'none', px: 3, pt: 1.5, maxHeight: '35vh', overflow: 'auto' }}
    >
      {required.filter(takesTick).map((consent, index) => (
        <FormControlLabel
          key={index}
          label={consent.message}
          control={
            <Checkbox
              checked={ticked.includes(consent)}
              onChange={(_, on) =>
                setTicked(on ? [...ticked, consent] : ticked.filter((each) => each !== consent))
              }
            />
          }
        />
      ))}
      {confirmName && (
        <TextField
          label={`Type ${confirmName} to confirm`}
          value={typedName}
          onChange={({ target }) => setTypedName(target.value)}
          autoComplete="off"
          sx={{ mt: 1 }}
        />
      )}
      <Box sx={{ typography: 'caption', color: 'text.secondary', textAlign: 'right', minHeight: 20 }}>
        {obstacle}
      </Box>
    </Box>
  );
}
