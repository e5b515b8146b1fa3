import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';
import { FAILURE_KINDS } from './view';

export const resilienceQuerySchema = listQuerySchema.extend({
  kind: z.enum(FAILURE_KINDS, `Use one of ${FAILURE_KINDS.join(', ')}.`).optional(),
  only: z.literal('trouble').optional(),
});
