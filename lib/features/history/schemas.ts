import { z } from 'zod';
import { groupIdSchema } from '@/lib/capi/group';

export const HISTORY_CHANGES = [
  z.object({ type: z.literal('roll-back'), group: groupIdSchema, revision: z.number().int().min(1) }),
] as const;
