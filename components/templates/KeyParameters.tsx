import Alert from '@mui/material/Alert';
import Typography from '@mui/material/Typography';
import { Fragment, type ReactNode } from 'react';
import { FieldGrid, FULL_ROW } from '@/components/schema-form/layout';
import { stringAt } from '@/lib/base/path';
import { imageWarnings } from '@/lib/providers';
import { nodeAt, type FormNode } from '@/lib/providers/form/node';
import type { Host } from '@/lib/providers/hosts';
import { imageName } from '@/lib/providers/images';
import type { KeyParameter } from '@/lib/providers/parameters';
import { describeTemplateWarning } from '@/lib/providers/wording';
import { KeyParameterField, type ImageChoices } from './KeyParameterField';

/** What the form knows of the cluster around the template. */
export interface TemplateContext {
  images: ImageChoices;
  /** The group's Kubernetes version and the images of the rest of the cluster, to hold the image against. */
  version?: string;
  otherImages: string[];
  hosts?: Host[];
}

function ImageNotes({ image, images, version, otherImages }: TemplateContext & { image: string }): ReactNode {
  const nameOf = (value: string): string => imageName(value, images.options);
  const warnings = imageWarnings(nameOf(image), { version, otherImages: otherImages.map(nameOf) });
  return (
    <>
      {images.note && (
        <Typography variant="caption" color="textSecondary" sx={{ gridColumnEnd: -1, mx: 1.75, mt: -2 }}>
          {images.note}
        </Typography>
      )}
      {warnings.length > 0 && (
        <Alert severity="warning" sx={FULL_ROW}>
          {warnings.map(describeTemplateWarning).map((warning) => (
            <div key={warning}>{warning}</div>
          ))}
        </Alert>
      )}
    </>
  );
}

interface Props extends TemplateContext {
  root: FormNode;
  parameters: KeyParameter[];
}

export function KeyParameters({ root, parameters, ...context }: Props): ReactNode {
  const { images, hosts } = context;
  return (
    <FieldGrid>
      {parameters.map((parameter) => (
        <Fragment key={parameter.label}>
          <KeyParameterField
            parameter={parameter}
            node={nodeAt(root, parameter.path)}
            images={images}
            hosts={hosts}
          />
          {parameter.role === 'image' && (
            <ImageNotes image={stringAt(root.value, parameter.path) ?? ''} {...context} />
          )}
        </Fragment>
      ))}
    </FieldGrid>
  );
}
