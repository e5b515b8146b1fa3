import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const resourceQuerySchema = listQuerySchema.extend({
  kind: z.string(),
  scope: z.enum(['cluster', 'all']).default('cluster'),
});

export const resourceIdSchema = z.object({
  kind: z.string(),
  name: z.string(),
  namespace: z.string().optional(),
});
