'use client';

import Alert from '@mui/material/Alert';
import Stack from '@mui/material/Stack';
import { dequal as equal } from 'dequal';
import type { ReactNode } from 'react';
import { DraftProvider } from '@/components/schema-form/DraftProvider';
import { SchemaControl } from '@/components/schema-form/SchemaField';
import { Section } from '@/components/schema-form/Section';
import { YamlInput } from '@/components/schema-form/YamlInput';
import type { GroupKind } from '@/lib/kube/object';
import { formatPath, isFields, type Fields } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { checkTemplateSpec, templateWarnings } from '@/lib/providers';
import { specCodec } from '@/lib/providers/form/codec';
import { isWithin } from '@/lib/providers/form/control';
import { rootNode } from '@/lib/providers/form/node';
import { describeProblem } from '@/lib/providers/form/wording';
import { keyParameters } from '@/lib/providers/parameters';
import { providerOf } from '@/lib/providers/registry';
import type { FieldProblem } from '@/lib/base/reading';
import { describeTemplateWarning } from '@/lib/providers/wording';
import { KeyParameters, type TemplateContext } from './KeyParameters';

interface Props extends TemplateContext {
  kind: GroupKind;
  /** Of `spec.template.spec`, like `value` and the paths of `errors`. */
  schema: Schema;
  value: Fields;
  /** The stored spec. */
  original: Fields;
  onChange: (value: Fields) => void;
  /** How many fields hold text that cannot be stored yet. */
  onProblemsChange: (count: number) => void;
  /** From the server. */
  errors: FieldProblem[];
}

/** A machine template's spec in three views of one draft: key parameters, all fields and YAML. */
export function TemplateForm(props: Props): ReactNode {
  const { kind, schema, value, original, onChange, onProblemsChange, errors: refusals, ...context } = props;
  const root = rootNode(schema, value, original);
  const parameters = keyParameters(kind, schema, value, original);
  const hasParameters = parameters.length > 0;

  const refused = new Set(refusals.map(({ path }) => formatPath(path)));
  const errors = [
    ...refusals,
    ...checkTemplateSpec(kind, value, schema).filter(({ path }) => !refused.has(formatPath(path))),
  ];
  const isFoldedAway = ({ path }: FieldProblem): boolean =>
    hasParameters && !parameters.some((parameter) => isWithin(path, parameter.path));
  const foldedErrors = errors.filter(isFoldedAway);

  const allFields = <SchemaControl node={root} label="All fields" />;
  return (
    <DraftProvider
      onChange={(draft) => onChange(isFields(draft) ? draft : {})}
      onProblemsChange={onProblemsChange}
      errors={errors}
      hidden={providerOf(kind)?.controllerFields}
    >
      <Stack spacing={1.5}>
        {hasParameters ? <KeyParameters root={root} parameters={parameters} {...context} /> : allFields}
        {templateWarnings(kind, value)
          .map(describeTemplateWarning)
          .map((warning) => (
            <Alert key={warning} severity="warning">
              {warning}
            </Alert>
          ))}
        <div>
          {hasParameters && (
            <Section
              label="All fields"
              hasError={(equal(value, original) ? refusals : errors).some(isFoldedAway)}
            >
              {allFields}
            </Section>
          )}
          <Section label="YAML">
            <YamlInput node={root} label="Template spec as YAML" codec={specCodec} />
          </Section>
        </div>
        {foldedErrors.length > 0 && (
          <Alert severity="error">
            {foldedErrors.map((error, index) => (
              <div key={index}>{describeProblem(error)}</div>
            ))}
          </Alert>
        )}
      </Stack>
    </DraftProvider>
  );
}
