import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const machineConfigIdSchema = z.object({ name: z.string() });

export const poolQuerySchema = listQuerySchema.extend({ pool: z.string(), kind: z.string().optional() });

export type PoolQuery = z.infer<typeof poolQuerySchema>;
