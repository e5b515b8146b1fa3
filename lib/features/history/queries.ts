import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const historyQuerySchema = listQuerySchema.extend({ group: z.string(), kind: z.string().optional() });
