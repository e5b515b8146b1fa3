import { z } from 'zod';
import type { KubeObject } from '@/lib/kube/object';
import { objectRefSchema } from '@/lib/kube/object-ref-schema';

const text = (field: string): z.ZodString => z.string(`Give ${field} as text.`).min(1, `Give ${field}.`);
const stringMap = z
  .record(z.string(), z.string('Must be text. Put it in quotes.').nullable(), 'Must be a set of fields.')
  .nullish();

/** What Nodedeck's own code relies on in an object that a user wrote. The kind's schema judges the rest. */
export const manifestSchema = z.looseObject(
  {
    apiVersion: text('the API version'),
    kind: text('the kind'),
    metadata: z.looseObject(
      {
        name: text("the object's name"),
        namespace: z.string('Give the namespace as text.').nullish(),
        labels: stringMap,
        annotations: stringMap,
        finalizers: z.array(z.string('Must be text.'), 'Must be a list.').nullish(),
        ownerReferences: z.array(z.looseObject({}, 'Must be a set of fields.'), 'Must be a list.').nullish(),
      },
      "Give the object's name under metadata.",
    ),
  },
  'This is not a Kubernetes object, which has apiVersion, kind and metadata.',
);

const editResourceSchema = z.object({
  type: z.literal('edit-resource'),
  /** Named apart from the YAML, so that the right to it is checked before any is parsed. */
  object: objectRefSchema,
  /** The object's YAML as it was when the editor opened, and as it is to be. */
  from: z.string(),
  to: z.string(),
});

const manifests = z.array(z.custom<KubeObject>((value) => manifestSchema.safeParse(value).success));

const previewManifestsSchema = z.object({
  type: z.literal('preview-manifests'),
  manifests,
  /** What the files said before. A field that they no longer have is removed, and an object is pruned. */
  earlier: manifests.optional(),
});

export const RESOURCE_CHANGES = [editResourceSchema, previewManifestsSchema] as const;
