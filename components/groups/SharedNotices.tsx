import Alert from '@mui/material/Alert';
import type { ReactNode } from 'react';
import { StartButton } from '@/components/operations/StartSlot';
import { groupBy } from '@/lib/base/collections';
import { nameList } from '@/lib/base/text';
import type { GroupRow, NoticeView } from '@/lib/features/groups/group-row';

export type SharedNotice = NoticeView & { groups: string[] };

/** The notices that several groups have word for word. An error stays with its group, beside its diagnosis. */
export function sharedNoticesOf(groups: GroupRow[]): SharedNotice[] {
  const all = groups.flatMap(({ name, notices }) =>
    notices.filter(({ severity }) => severity !== 'error').map((notice) => ({ name, notice })),
  );
  return [...groupBy(all, ({ notice }) => notice.message).values()].flatMap((same) =>
    same[0] && same.length > 1 ? { ...same[0].notice, groups: same.map(({ name }) => name) } : [],
  );
}

export function SharedNotices({ notices }: { notices: SharedNotice[] }): ReactNode {
  return notices.map(({ kind, severity, message, groups }) => (
    <Alert
      key={message}
      role="note"
      severity={severity}
      action={kind === 'BehindControlPlane' && <StartButton type="upgrade">Upgrade cluster</StartButton>}
    >
      <b>{nameList(groups)}:</b> {message}
    </Alert>
  ));
}
