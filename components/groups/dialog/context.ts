import { createContext, use } from 'react';
import type { FormReading } from '@/lib/changes/group/read-form';
import type { Finding } from '@/lib/changes/plan';
import type { GroupForm } from '@/lib/views/group-form';
import type { GroupRow } from '@/lib/views/group-row';

/** What the tabs of the group dialog share, besides the form's values. */
export interface GroupDraft {
  /** As it was when the dialog opened. */
  form: GroupForm;
  reading: FormReading;
  /** The group as it is now; missing while it is being added. */
  live?: GroupRow;
  /** What the last review refused, until the next edit. */
  refusals: Finding[];
}

export const GroupDraftContext = createContext<GroupDraft | undefined>(undefined);

export function useGroupDraft(): GroupDraft {
  const draft = use(GroupDraftContext);
  if (!draft) throw new Error('This component belongs inside a GroupEditor.');
  return draft;
}
