import type { ReactNode } from 'react';
import { GroupDiagnoses } from '@/components/diagnosis/GroupDiagnoses';
import { Proposals, useProposals } from '@/components/git/Proposals';
import { RolloutLine } from '@/components/rollouts/RolloutLine';
import type { Rollout } from '@/components/rollouts/useRollout';
import type { GroupRow, NoticeView } from '@/lib/features/groups/group-row';
import { FamilyLine } from './family/FamilyLine';

interface Props {
  group: GroupRow;
  rollout: Rollout;
  notices: NoticeView[];
  /** Also the proposals that have ended. */
  all?: boolean;
}

/** What is under way in a group, or wrong with it. At rest it shows nothing. */
export function GroupLines({ group, rollout, notices, all }: Props): ReactNode {
  return (
    <>
      <RolloutLine rollout={rollout} />
      <GroupDiagnoses group={group.name} kind={group.kind} notices={notices} />
      <FamilyLine group={group} />
      <Proposals rows={useProposals(group.name, all)} />
    </>
  );
}
