import { z } from 'zod';
import { cleanInput } from '@/lib/base/text';
import { listQuerySchema } from '@/lib/kube/listing';
import { HEALTH_FILTERS, POD_FIELDS } from './pod-row';

const word = z
  .string()
  .transform((text) => cleanInput(text).toLowerCase() || undefined)
  .optional();

export const podFilterSchema = z.object({
  status: word,
  qos: word,
  node: word,
  namespace: word,
  group: word,
  health: z.enum(HEALTH_FILTERS).optional(),
});

export type PodFilter = z.infer<typeof podFilterSchema>;

export const podQuerySchema = listQuerySchema.extend(podFilterSchema.shape);

export const podChoiceQuerySchema = podQuerySchema.extend({ field: z.enum(POD_FIELDS) });

export const podIdSchema = z.object({ namespace: z.string(), pod: z.string() });

export const onePodListQuerySchema = listQuerySchema.extend(podIdSchema.shape);

export type OnePodListQuery = z.infer<typeof onePodListQuerySchema>;
