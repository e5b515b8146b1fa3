import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';
import { WORKLOAD_KINDS } from './workload';

export const termsQuerySchema = z
  .object({
    namespace: z.string(),
    kind: z.enum(WORKLOAD_KINDS, `Give one of ${WORKLOAD_KINDS.join(', ')}.`).optional(),
    name: z.string().optional(),
  })
  .refine(
    ({ kind, name }) => !kind === !name,
    'Give both kind and name for a workload, and neither for the namespace.',
  );

export const nodeLabelsQuerySchema = z.object({
  keys: z
    .string()
    .default('')
    .transform((keys) => keys.split(',').filter(Boolean)),
});

export const workloadQuerySchema = listQuerySchema.extend({ namespace: z.string() });
