import { z } from 'zod';
import { groupIdSchema } from '@/lib/capi/group';

const syncGroupSchema = z.object({ type: z.literal('sync-group'), group: groupIdSchema });

export const FAMILY_CHANGES = [syncGroupSchema] as const;

export type SyncGroup = z.infer<typeof syncGroupSchema>;
