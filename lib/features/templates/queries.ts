import { z } from 'zod';
import { listQuerySchema } from '@/lib/kube/listing';

export const templateQuerySchema = listQuerySchema.extend({
  include: z.literal('unused-bootstrap').optional(),
});

export const templateIdSchema = z.object({ kind: z.string(), template: z.string() });

export const imageQuerySchema = z.object({ kind: z.string(), template: z.string().optional() });
