import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const diagnosisQuerySchema = listQuerySchema.extend({
  group: z.string().optional(),
  machine: z.string().optional(),
  perGroup: z.coerce
    .number('Give a whole number.')
    .int('Give a whole number.')
    .min(1, 'Give 1 or more.')
    .optional(),
});
