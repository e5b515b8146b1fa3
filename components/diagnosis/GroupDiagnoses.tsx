import Button from '@mui/material/Button';
import { useState, type ReactNode } from 'react';
import { DialogLink } from '@/components/ui/DialogLink';
import { Status } from '@/components/ui/Status';
import type { NoticeView } from '@/lib/features/groups/group-row';
import { DiagnosisLine } from './DiagnosisLine';
import { useGroupDiagnoses } from './useGroupDiagnoses';

const FIRST_LINES = 3;

/** Why a group is stuck, and then those of its notices that say something else. */
export function GroupDiagnoses({
  group,
  kind = 'MachineDeployment',
  notices = [],
}: {
  group: string;
  kind?: string;
  notices?: NoticeView[];
}): ReactNode {
  const { diagnoses, omitted, error } = useGroupDiagnoses({ name: group, kind });
  const [expanded, setExpanded] = useState(false);
  const shown = expanded ? diagnoses : diagnoses.slice(0, FIRST_LINES);
  const folded = diagnoses.length - shown.length;
  const untold = notices.filter((notice) => !shown.some((diagnosis) => diagnosis.notice === notice.kind));
  return (
    <>
      {shown.map((diagnosis) => (
        <DiagnosisLine key={diagnosis.id} diagnosis={diagnosis} />
      ))}
      {folded > 0 && (
        <Button onClick={() => setExpanded(true)} sx={{ justifySelf: 'start', py: 0 }}>
          Show {folded + omitted} more
        </Button>
      )}
      {expanded && omitted > 0 && (
        <Status tone="info">{omitted} more are on the pages of their nodes.</Status>
      )}
      {untold.map(({ kind: cause, severity, message }) => (
        <Status key={message} tone={severity}>
          {message}{' '}
          {cause === 'BehindControlPlane' && (
            <DialogLink query={{ start: 'upgrade' }} underline="always">
              Upgrade cluster
            </DialogLink>
          )}
        </Status>
      ))}
      {error && <Status tone="unknown">Cannot tell whether it is stuck. {error.message}</Status>}
    </>
  );
}
