/** What an edit must satisfy. The form runs these checks for quick feedback, and the server runs them again. */
import { dequal as equal } from 'dequal';
import type { GroupTraits, SettingProblem } from '@/lib/capi/settings/checks/problem';
import { SETTING_NAMES, SETTINGS, type GroupSettings, type SettingName } from '@/lib/capi/settings/values';
import { blocker, type Finding } from '@/lib/plan/finding';
import type { Subject } from '@/lib/plan/subject';

interface SettingsEdit extends GroupTraits {
  before: GroupSettings;
  after: GroupSettings;
  allowFewerThanTwo?: boolean;
}

export function changedSettings(before: GroupSettings, after: GroupSettings): SettingName[] {
  return SETTING_NAMES.filter((name) => !equal(before[name], after[name]));
}

function checkSetting<Name extends SettingName>(
  name: Name,
  { before, after, ...traits }: SettingsEdit,
): SettingProblem[] {
  const result = SETTINGS[name].check?.({
    ...traits,
    before: before[name],
    after: after[name],
    others: after,
  });
  return [result].flat().filter((problem) => problem !== undefined);
}

/** Only edited settings are judged: a flaw that was there already does not stand in the way of another edit. */
export function editProblems(edit: SettingsEdit): (SettingProblem & { field: SettingName })[] {
  return changedSettings(edit.before, edit.after).flatMap((field) =>
    checkSetting(field, edit).map((problem) => ({ ...problem, field })),
  );
}

export function checkEdit(edit: SettingsEdit, subjects: Subject[] = []): Finding[] {
  return editProblems(edit).map(({ kind, params, ...place }) => blocker(kind, subjects, params, place));
}
