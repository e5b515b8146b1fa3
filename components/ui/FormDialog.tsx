import Button from '@mui/material/Button';
import Dialog, { type DialogProps } from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogTitle from '@mui/material/DialogTitle';
import { useEffect, useRef, useState, type ReactNode, type RefObject, type SyntheticEvent } from 'react';
import { ActionButton } from './ActionButton';
import { useBackGuard } from './back-guard';
import { ConfirmDialog } from './ConfirmDialog';

/** The obstacle of a form without edits. */
export const UNCHANGED = 'Nothing has changed yet.';

interface Props {
  title: string;
  /** Between the title and the scrolling content, such as tabs. */
  header?: ReactNode;
  submitLabel?: string;
  /** Whether closing would lose edits. */
  dirty: boolean;
  /** Why the form cannot be submitted now. */
  obstacle?: string | false;
  maxWidth?: DialogProps['maxWidth'];
  /** Keeps its size, so that switching tabs moves nothing. */
  tall?: boolean;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Turns a reload, a closed tab and the Back button into a question too. */
function useLeaveGuard(active: boolean, ask: () => void): void {
  useBackGuard(active, ask);
  useEffect(() => {
    if (!active) return;
    const stop = new AbortController();
    window.addEventListener('beforeunload', (event) => event.preventDefault(), stop);
    return () => stop.abort();
  }, [active]);
}

/**
 * After a submit, focuses the first bad field on screen, as soon as one shows. react-hook-form would take the
 * one that was mounted first, even on a hidden tab.
 */
function useErrorFocus(form: RefObject<HTMLFormElement | null>): (seeking: boolean) => void {
  const seeking = useRef(false);
  useEffect(() => {
    if (!seeking.current || form.current?.closest('[aria-hidden=true]')) return;
    const fields = form.current?.querySelectorAll<HTMLElement>('[aria-invalid=true]') ?? [];
    const first = [...fields].find((field) => field.checkVisibility());
    first?.focus();
    seeking.current = !first;
  });
  return (on) => (seeking.current = on);
}

/** The shell of every form: title, buttons, and the question before unsaved edits are lost. */
export function FormDialog(props: Props): ReactNode {
  const {
    title,
    header,
    submitLabel = 'Save',
    dirty,
    obstacle,
    maxWidth = 'md',
    tall,
    onSubmit,
    onClose,
    children,
  } = props;
  const [asking, setAsking] = useState(false);
  useLeaveGuard(dirty, () => setAsking(true));
  const form = useRef<HTMLFormElement>(null);
  const seekError = useErrorFocus(form);
  const close = (): void => (dirty ? setAsking(true) : onClose());
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    // React bubbles events out of a portal, into the form of the dialog below.
    event.stopPropagation();
    if (obstacle) return;
    seekError(true);
    onSubmit();
  };
  return (
    <>
      <Dialog
        open
        maxWidth={maxWidth}
        onClose={close}
        slotProps={{ paper: { sx: tall ? { height: 820 } : undefined } }}
      >
        <form
          ref={form}
          noValidate
          onSubmit={submit}
          onInput={() => seekError(false)}
          style={{ display: 'contents' }}
        >
          <DialogTitle sx={header ? { pb: 0.5 } : undefined}>{title}</DialogTitle>
          {header}
          <DialogContent dividers>{children}</DialogContent>
          <DialogActions>
            <Button onClick={close}>Cancel</Button>
            <ActionButton type="submit" variant="contained" obstacle={obstacle}>
              {submitLabel}
            </ActionButton>
          </DialogActions>
        </form>
      </Dialog>
      {asking && (
        <ConfirmDialog
          title="Discard unsaved changes?"
          confirmLabel="Discard"
          cancelLabel="Keep editing"
          onConfirm={onClose}
          onCancel={() => setAsking(false)}
        >
          Nothing has been written to the cluster.
        </ConfirmDialog>
      )}
    </>
  );
}
