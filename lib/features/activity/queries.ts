import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const activityQuerySchema = listQuerySchema.extend({ only: z.literal('changes').optional() });

export const eventQuerySchema = listQuerySchema.extend({
  on: z.enum(['workload', 'management']).default('workload'),
  kind: z.string("Give the object's kind."),
  name: z.string("Give the object's name."),
  namespace: z.string().optional(),
  uid: z.string().optional(),
});
