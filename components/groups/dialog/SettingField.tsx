import type { ReactNode } from 'react';
import { TextControl, type Option } from '@/components/ui/fields';
import { SETTINGS } from '@/lib/capi/settings/values';
import { placeholderOf, type TextSetting } from '@/lib/features/groups/form-values';
import { useGroupDraft } from './context';

/** The field of a one-line setting, with its label, default and help, or the reason why it is disabled. */
export function SettingField({
  name,
  help = SETTINGS[name].help,
  options,
}: {
  name: TextSetting;
  help?: string;
  options?: Option[];
}): ReactNode {
  const { unsupported } = useGroupDraft().form;
  return (
    <TextControl
      name={name}
      label={SETTINGS[name].label}
      placeholder={placeholderOf(name)}
      help={help}
      obstacle={unsupported[name]}
      options={options}
    />
  );
}
