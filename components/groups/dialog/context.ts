import { createContext, use } from 'react';
import type { Worded } from '@/lib/api/review';
import type { FormReading } from '@/lib/features/groups/read-form';
import type { Finding } from '@/lib/plan/finding';
import type { GroupForm, NewGroupForm } from '@/lib/features/groups/form-view';
import type { GroupRow } from '@/lib/features/groups/group-row';

/** What the tabs of the group dialog share, besides the form's values. */
export interface GroupDraft {
  /** As it was when the dialog opened. */
  form: GroupForm;
  reading: FormReading;
  /** The group as it is now; missing while it is being added. */
  live?: GroupRow;
  /** What the last review refused, until the next edit. */
  refusals: Worded<Finding>[];
}

export const GroupDraftContext = createContext<GroupDraft | undefined>(undefined);

export function useGroupDraft(): GroupDraft {
  const draft = use(GroupDraftContext);
  if (!draft) throw new Error('This component belongs inside a GroupEditor.');
  return draft;
}

export function isNewGroup(form: GroupForm): form is NewGroupForm {
  return 'takenNames' in form;
}
