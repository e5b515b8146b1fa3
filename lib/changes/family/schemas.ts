import { z } from 'zod';
import { groupIdSchema } from '@/lib/capi/group';

const syncGroupSchema = z.object({ type: z.literal('sync-group'), group: groupIdSchema });

const exportPrioritiesSchema = z.object({ type: z.literal('export-priorities') });

export const FAMILY_CHANGES = [syncGroupSchema, exportPrioritiesSchema] as const;

export type SyncGroup = z.infer<typeof syncGroupSchema>;
