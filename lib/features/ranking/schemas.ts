import { z } from 'zod';

const exportPrioritiesSchema = z.object({ type: z.literal('export-priorities') });

export const RANKING_CHANGES = [exportPrioritiesSchema] as const;
