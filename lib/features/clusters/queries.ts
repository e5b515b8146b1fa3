import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';
import { selectorSchema } from '@/lib/kube/selector-text';

export const rightsQuerySchema = z.object({
  on: z.enum(['management', 'workload']).default('management'),
  namespace: z.string().optional(),
});

export const placeQuerySchema = listQuerySchema.extend({
  /** A cluster to leave out, as NAMESPACE/NAME. */
  except: z.string().optional(),
});

export const clusterQuerySchema = listQuerySchema.extend({ selector: selectorSchema.optional() });
