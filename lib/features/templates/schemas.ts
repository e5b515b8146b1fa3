import { z } from 'zod';

const deleteTemplatesSchema = z.object({
  type: z.literal('delete-templates'),
  templates: z
    .array(z.object({ kind: z.string(), name: z.string() }))
    .min(1)
    .max(200),
});

export const TEMPLATE_CHANGES = [deleteTemplatesSchema] as const;
