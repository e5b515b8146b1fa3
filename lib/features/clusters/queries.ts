import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const rightsQuerySchema = z.object({
  on: z.enum(['management', 'workload']).default('management'),
  namespace: z.string().optional(),
});

export const placeQuerySchema = listQuerySchema.extend({
  /** A cluster to leave out, as NAMESPACE/NAME. */
  except: z.string().optional(),
});
