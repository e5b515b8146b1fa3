import { z } from 'zod';

export const templateIdSchema = z.object({ kind: z.string(), template: z.string() });

export const imageQuerySchema = z.object({ kind: z.string(), template: z.string().optional() });
