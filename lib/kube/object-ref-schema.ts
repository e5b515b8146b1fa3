import { z } from 'zod';

export const objectRefSchema = z.object({
  group: z.string(),
  version: z.string().optional(),
  kind: z.string(),
  name: z.string(),
  namespace: z.string().optional(),
});
