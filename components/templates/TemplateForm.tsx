'use client';

import Alert from '@mui/material/Alert';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { useState, type ReactNode } from 'react';
import { DraftProvider } from '@/components/schema-form/DraftProvider';
import { FieldGrid } from '@/components/schema-form/layout';
import { SchemaControl } from '@/components/schema-form/SchemaField';
import { Section } from '@/components/schema-form/Section';
import { YamlInput } from '@/components/schema-form/YamlInput';
import type { GroupKind } from '@/lib/kube/object';
import { formatPath, isFields, stringAt, type Fields } from '@/lib/kube/path';
import type { Schema } from '@/lib/kube/schema';
import { checkTemplateSpec, imageWarnings, templateWarnings, type FieldProblem } from '@/lib/providers';
import { specCodec } from '@/lib/providers/form/codec';
import { isWithin } from '@/lib/providers/form/control';
import { nodeAt, rootNode } from '@/lib/providers/form/node';
import type { Host } from '@/lib/providers/hosts';
import { keyParameters } from '@/lib/providers/parameters';
import { providerOf } from '@/lib/providers/registry';
import { KeyParameterField, type ImageChoices } from './KeyParameterField';

interface Props {
  kind: GroupKind;
  /** Of `spec.template.spec`, like `value` and the paths of `errors`. */
  schema: Schema;
  value: Fields;
  /** The stored spec. Needed only where the form can be mounted again on a draft. */
  original?: Fields;
  onChange: (value: Fields) => void;
  /** How many fields hold text that cannot be stored yet. */
  onProblemsChange: (count: number) => void;
  errors: FieldProblem[];
  images: ImageChoices;
  /** The group's Kubernetes version and the images of the rest of the cluster, to hold the image against. */
  version?: string;
  otherImages: string[];
  hosts?: Host[];
  disabled?: boolean;
}

/** A machine template's spec in three views of one draft: key parameters, all fields and YAML. */
export function TemplateForm(props: Props): ReactNode {
  const { kind, schema, value, onChange, onProblemsChange, images, version, otherImages, hosts, disabled } =
    props;
  const [firstValue] = useState(value);
  const original = props.original ?? firstValue;
  const root = rootNode(schema, value, original);
  const parameters = keyParameters(kind, schema, value, original);

  const refused = new Set(props.errors.map(({ path }) => formatPath(path)));
  const errors = [
    ...props.errors,
    ...checkTemplateSpec(kind, value, schema).filter(({ path }) => !refused.has(formatPath(path))),
  ];
  const otherErrors = errors.filter(
    ({ path }) => !parameters.some((parameter) => isWithin(path, parameter.path)),
  );

  const imageField = parameters.find(({ role }) => role === 'image');
  const image = (imageField && stringAt(value, imageField.path)) ?? '';
  const nameOf = (id: string): string => images.options.find((option) => option.value === id)?.label ?? id;
  const warnings = [
    ...templateWarnings(kind, value),
    ...imageWarnings(nameOf(image), { version, otherImages: otherImages.map(nameOf) }),
  ];

  const allFields = <SchemaControl node={root} label="All fields" />;
  return (
    <DraftProvider
      onChange={(draft) => onChange(isFields(draft) ? draft : {})}
      onProblemsChange={onProblemsChange}
      errors={errors}
      disabled={disabled}
      hidden={providerOf(kind)?.controllerFields}
    >
      <Stack spacing={1.5}>
        {parameters.length > 0 ? (
          <FieldGrid>
            {parameters.map((parameter) => (
              <KeyParameterField
                key={parameter.label}
                parameter={parameter}
                node={nodeAt(root, parameter.path)}
                images={images}
                hosts={hosts}
              />
            ))}
          </FieldGrid>
        ) : (
          allFields
        )}
        {imageField && images.note && (
          <Typography variant="caption" color="textSecondary">
            {images.note}
          </Typography>
        )}
        {warnings.map((warning) => (
          <Alert key={warning} severity="warning">
            {warning}
          </Alert>
        ))}
        {parameters.length > 0 && otherErrors.length > 0 && (
          <Alert severity="error">
            {otherErrors.map(({ path, message }, index) => (
              <div key={index}>{path.length > 0 ? `${formatPath(path)}: ${message}` : message}</div>
            ))}
          </Alert>
        )}
        <div>
          {parameters.length > 0 && <Section label="All fields">{allFields}</Section>}
          <Section label="YAML">
            <YamlInput node={root} label="Template spec as YAML" codec={specCodec} />
          </Section>
        </div>
      </Stack>
    </DraftProvider>
  );
}
