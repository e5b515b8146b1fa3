import Button, { type ButtonProps } from '@mui/material/Button';
import Tooltip from '@mui/material/Tooltip';
import type { ReactNode } from 'react';

interface Props extends ButtonProps {
  /** Why it cannot be used now. */
  obstacle?: string | null | false;
  /** What it does, for a button that shows only an icon. */
  hint?: string;
}

const LOOKS_DISABLED = { '&.Mui-disabled': { pointerEvents: 'auto', cursor: 'not-allowed' } };

/** A button that, when it cannot be used, stays focusable and says why. */
export function ActionButton({ obstacle, hint = '', ...props }: Props): ReactNode {
  const blocked = {
    'aria-disabled': true,
    className: 'Mui-disabled',
    type: 'button',
    onClick: undefined,
    disableRipple: true,
    sx: [LOOKS_DISABLED, props.sx ?? {}].flat(),
  } as const;
  return (
    <Tooltip title={obstacle || hint} describeChild>
      <Button {...props} {...(obstacle && blocked)} />
    </Tooltip>
  );
}
