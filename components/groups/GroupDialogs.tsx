import { useQueryStates } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { GROUP_DIALOG_PARAMS } from './dialog-params';

const ConfigureDialog = lazy(() => import('./dialog/ConfigureDialog'));
const ScaleDialog = lazy(() => import('./dialog/ScaleDialog'));
const AddDialog = lazy(() => import('./dialog/AddDialog'));
const MoveDialog = lazy(() => import('@/components/operations/start/MoveDialog'));

/** The dialog of a group that the URL names. */
export function GroupDialogs(): ReactNode {
  const [{ dialog, group, kind, name }, setParams] = useQueryStates(GROUP_DIALOG_PARAMS);
  const close = (): void => void setParams(null);
  return (
    <Suspense>
      {dialog === 'configure' && group && (
        <ConfigureDialog name={group} kind={kind ?? undefined} onClose={close} />
      )}
      {dialog === 'scale' && group && <ScaleDialog name={group} kind={kind ?? undefined} onClose={close} />}
      {dialog === 'add' && <AddDialog name={name ?? undefined} source={group ?? undefined} onClose={close} />}
      {dialog === 'move' && group && <MoveDialog group={group} onClose={close} />}
    </Suspense>
  );
}
