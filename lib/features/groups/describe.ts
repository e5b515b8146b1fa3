/** Settings in the words of the form, for a review. */
import { dequal as equal } from 'dequal';
import { mapValues } from 'es-toolkit';
import { formatPath, isFields, type Path } from '@/lib/base/path';
import { plainValue } from '@/lib/base/plain-value';
import { SETTING_NAMES, SETTINGS, type GroupSettings, type SettingName } from '@/lib/capi/settings/values';
import type { GroupKind } from '@/lib/kube/object';
import { differences } from '@/lib/base/differences';
import { type Merged } from '@/lib/plan/merge';
import type { Conflict } from '@/lib/plan/plan';
import type { FieldChange } from '@/lib/plan/proposal';

export const SETTING_LABELS = mapValues(SETTINGS, ({ label }) => label);

interface ShownValue {
  label: string;
  text: string;
}

function showValue<Name extends SettingName>(name: Name, value: GroupSettings[Name]): string {
  const { show = plainValue, default: assumed } = SETTINGS[name];
  return value === null && assumed !== undefined ? `${show(assumed)} (default)` : show(value);
}

/** One entry of a setting that is a map or a keyed list. */
function showEntry(name: SettingName, path: Path, value: unknown, templateKind?: GroupKind): ShownValue {
  const setting = SETTINGS[name];
  const own = templateKind && setting.showEntry?.(templateKind, path, value);
  return own ?? { label: `${setting.label} ${formatPath(path)}`, text: plainValue(value) };
}

export function describeSetting<Name extends SettingName>(
  name: Name,
  { [name]: before }: GroupSettings,
  { [name]: after }: GroupSettings,
  templateKind?: GroupKind,
): FieldChange[] {
  if (equal(before, after)) return [];
  const { label, empty, showChange } = SETTINGS[name];
  if (showChange) return showChange(before, after).map((row) => ({ label, ...row }));
  if (!isFields(empty)) return [{ label, before: showValue(name, before), after: showValue(name, after) }];
  return differences(before, after).map((difference) => {
    const entry = (value: unknown): ShownValue => showEntry(name, difference.path, value, templateKind);
    const next = entry(difference.after);
    return { label: next.label, before: entry(difference.before).text, after: next.text };
  });
}

export function describeSettings(
  before: GroupSettings,
  after: GroupSettings,
  templateKind?: GroupKind,
): FieldChange[] {
  return SETTING_NAMES.flatMap((name) => describeSetting(name, before, after, templateKind));
}

export function describeConflict(
  name: SettingName,
  { path, opened, mine, theirs }: Merged<unknown>['conflicts'][number],
  templateKind?: GroupKind,
): Conflict {
  const describe = (value: unknown): ShownValue =>
    path.length > 0
      ? showEntry(name, path, value, templateKind)
      : { label: SETTINGS[name].label, text: showValue(name, value as GroupSettings[SettingName]) };
  return {
    label: describe(mine).label,
    opened: describe(opened).text,
    theirs: describe(theirs).text,
    mine: describe(mine).text,
  };
}
