import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';
import { WORKLOAD_KINDS } from '@/lib/features/placement/workload';
import { podSpecSchema } from './subject';

export const workloadFitQuerySchema = listQuerySchema.extend({
  namespace: z.string(),
  kind: z.enum(WORKLOAD_KINDS, `Use one of ${WORKLOAD_KINDS.join(', ')}.`),
  name: z.string(),
});

export const specFitQuerySchema = listQuerySchema.extend({ spec: podSpecSchema });
