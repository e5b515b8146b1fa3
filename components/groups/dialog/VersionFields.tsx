import Alert from '@mui/material/Alert';
import Autocomplete from '@mui/material/Autocomplete';
import Button from '@mui/material/Button';
import TextField from '@mui/material/TextField';
import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { FieldSection } from '@/components/ui/fields';
import type { FormValues } from '@/lib/changes/group/form-values';
import { imagePlace, type ImagePlace } from '@/lib/changes/group/image-place';
import { stringAt, withValue } from '@/lib/kube/path';
import { imageWarnings, proposeImage } from '@/lib/providers';
import { imageName } from '@/lib/providers/images';
import { useGroupDraft } from './context';
import { SettingField } from './SettingField';
import { useImages } from './useImages';

/** Asks for the image along with the version, so that both go in one rollout. */
function MatchingImage({ place, version }: { place: ImagePlace; version: string }): ReactNode {
  const { form } = useGroupDraft();
  const { options, loading } = useImages();
  const { field } = useController<FormValues, ImagePlace['setting']>({ name: place.setting });
  const image = stringAt(field.value, place.path) ?? '';
  const setImage = (value: string): void =>
    field.onChange(withValue(field.value, place.path, value.trim() || undefined));
  const nameOf = (value: string): string => imageName(value, options);
  const proposal = proposeImage(stringAt(form.values[place.setting], place.path) ?? '', version, options);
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
            label={`VM template for ${version}`}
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
          {mismatch ?? `There is a VM template for ${version}.`}
        </Alert>
      )}
    </>
  );
}

export function VersionFields(): ReactNode {
  const { form, reading } = useGroupDraft();
  const version = reading.changed.includes('version') && reading.settings.version;
  const place = imagePlace(form);
  return (
    <FieldSection title="Upgrade">
      <SettingField
        name="version"
        help={
          form.topology ? 'For the whole cluster. A change replaces every machine of every group.' : undefined
        }
      />
      {version && place && <MatchingImage place={place} version={version} />}
    </FieldSection>
  );
}
