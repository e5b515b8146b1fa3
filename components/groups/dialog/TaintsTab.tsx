import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import type { ReactNode } from 'react';
import { InheritanceMarks } from '@/components/groups/family/InheritanceMarks';
import { describeTaintedNodes } from '@/components/groups/GroupFacts';
import { useGroupDraft } from './context';
import { TaintList } from './TaintList';

function OtherTaints(): ReactNode {
  const { live } = useGroupDraft();
  if (!live || live.otherTaints.length === 0) return null;
  return (
    <Alert severity="info">
      <AlertTitle>Today&apos;s nodes also carry taints that new nodes will not get</AlertTitle>
      {live.otherTaints.map((taint) => (
        <div key={taint}>
          <code>{taint}</code> on {describeTaintedNodes(live, taint)}
        </div>
      ))}
      They stay until the node is replaced, or until you remove them on the node&apos;s page.
    </Alert>
  );
}

export function TaintsTab(): ReactNode {
  const { unsupported, values } = useGroupDraft().form;
  const inPlace = !unsupported.taints;
  const atJoin = values.joinTaints.length > 0 || (!inPlace && !unsupported.joinTaints);
  return (
    <InheritanceMarks>
      {!inPlace && <Alert severity="info">Taints cannot be changed in place. {unsupported.taints}</Alert>}
      {(inPlace || values.taints.length > 0) && (
        <TaintList name="taints" help="After Save they change on the nodes, and no machine is replaced." />
      )}
      {atJoin && (
        <TaintList
          name="joinTaints"
          title="Taints at join time"
          help="They are part of the bootstrap template, so a change replaces the machines in a rollout."
        />
      )}
      <OtherTaints />
    </InheritanceMarks>
  );
}
