import type { ReactNode } from 'react';
import { ActionMenu } from '@/components/ui/ActionMenu';
import { useRankingAction } from './RankingSlot';

/** For the row of a pod or a workload. */
export function SubjectMenu({
  namespace,
  kind,
  name,
}: {
  namespace: string;
  kind: string;
  name: string;
}): ReactNode {
  return (
    <ActionMenu label={`Actions for ${name}`} actions={[useRankingAction(`${namespace}/${kind}/${name}`)]} />
  );
}
