import type { ReactNode } from 'react';
import { Status } from '@/components/ui/Status';
import type { Notice } from '@/lib/views/group-notices';

export function GroupDiagnoses({
  notices = [],
}: {
  group: string;
  kind?: string;
  notices?: Notice[];
}): ReactNode {
  return notices.map(({ severity, message }) => (
    <Status key={message} tone={severity}>
      {message}
    </Status>
  ));
}
