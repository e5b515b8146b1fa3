import Alert from '@mui/material/Alert';
import Autocomplete from '@mui/material/Autocomplete';
import Button from '@mui/material/Button';
import TextField from '@mui/material/TextField';
import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { FieldSection } from '@/components/ui/fields';
import type { FormValues } from '@/lib/features/groups/form-values';
import type { GroupForm } from '@/lib/features/groups/form-view';
import { imagePlace, type ImagePlace } from '@/lib/features/groups/image-place';
import { numberAt, stringAt, withValue } from '@/lib/base/path';
import { imageWarnings, proposeImage } from '@/lib/providers';
import { imageName } from '@/lib/providers/images';
import { describeTemplateWarning } from '@/lib/providers/wording';
import { isNewGroup, useGroupDraft } from './context';
import { SettingField } from './SettingField';
import { useImages } from './useImages';

/** Asks for the image along with the version, so that both go in one rollout. */
function MatchingImage({ place, version }: { place: ImagePlace; version: string }): ReactNode {
  const { form } = useGroupDraft();
  const { options, loading } = useImages();
  const { field } = useController<FormValues, ImagePlace['setting']>({ name: place.setting });
  const imageIn = (fields: unknown): string =>
    stringAt(fields, place.path) ?? numberAt(fields, place.path)?.toString() ?? '';
  const image = imageIn(field.value);
  const setImage = (value: string): void => {
    const text = value.trim() || undefined;
    const stored = place.isNumber && text && /^\d+$/.test(text) ? Number(text) : text;
    field.onChange(withValue(field.value, place.path, stored));
  };
  const nameOf = (value: string): string => imageName(value, options);
  const proposal = proposeImage(imageIn(form.values[place.setting]), version, options);
  const [mismatch] = imageWarnings(nameOf(image), { version, otherImages: [] });
  return (
    <>
      <Autocomplete
        freeSolo
        forcePopupIcon
        disableClearable
        loading={loading}
        options={options.map(({ value }) => value)}
        filterOptions={(all) => all}
        renderOption={({ key, ...props }, value) => (
          <li key={value} {...props}>
            {nameOf(value)}
          </li>
        )}
        inputValue={image}
        onInputChange={(event, value) => event && setImage(value)}
        renderInput={(props) => (
          <TextField
            {...props}
            size="small"
            label={`Image for ${version}`}
            helperText="It goes in the same rollout as the version."
          />
        )}
        sx={{ gridColumn: { sm: 'span 2' } }}
      />
      {(mismatch ?? (proposal && proposal !== image)) && (
        <Alert
          severity="warning"
          action={
            proposal && (
              <Button color="inherit" onClick={() => setImage(proposal)}>
                Use {nameOf(proposal)}
              </Button>
            )
          }
        >
          {mismatch ? describeTemplateWarning(mismatch) : `There is an image for ${version}.`}
        </Alert>
      )}
    </>
  );
}

function versionHelp(form: GroupForm): string | undefined {
  if (form.topology) return 'For the whole cluster. A change replaces every machine of every group.';
  if (isNewGroup(form)) return 'It must not be newer than the control plane.';
  return form.hosted ? 'The provider upgrades the control plane.' : undefined;
}

export function VersionFields({ zone }: { zone?: ReactNode }): ReactNode {
  const { form, reading } = useGroupDraft();
  const version = reading.changed.includes('version') && reading.settings.version;
  const place = imagePlace(form);
  return (
    <FieldSection title={zone ? 'Version and zone' : 'Version'}>
      <SettingField name="version" help={versionHelp(form)} />
      {version && place && <MatchingImage place={place} version={version} />}
      {zone}
    </FieldSection>
  );
}
