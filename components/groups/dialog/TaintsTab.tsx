import Alert from '@mui/material/Alert';
import type { ReactNode } from 'react';
import { InheritanceMarks } from '@/components/groups/family/InheritanceMarks';
import { useGroupDraft } from './context';
import { TaintList } from './TaintList';

export function TaintsTab(): ReactNode {
  const { unsupported, values } = useGroupDraft().form;
  const inPlace = !unsupported.taints;
  const atJoin = values.joinTaints.length > 0 || (!inPlace && !unsupported.joinTaints);
  return (
    <InheritanceMarks>
      {!inPlace && <Alert severity="info">Taints cannot be changed in place. {unsupported.taints}</Alert>}
      {(inPlace || values.taints.length > 0) && (
        <TaintList name="taints" help="They change on the nodes after Save, and re-create none." />
      )}
      {atJoin && (
        <TaintList
          name="joinTaints"
          title="Taints at join time"
          help="They are part of the bootstrap template, so a change replaces the machines in a rollout."
        />
      )}
    </InheritanceMarks>
  );
}
