import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const operationQuerySchema = listQuerySchema.extend({
  /** `NAMESPACE/NAME`. Only the steps in that cluster are listed. */
  cluster: z.string().optional(),
  only: z.literal('unfinished').optional(),
});

export const oneOperationSchema = z.object({ id: z.string() });
