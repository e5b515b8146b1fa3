import { z } from 'zod';
import { ruleSchema } from '@/lib/features/placement/rule';
import { workloadIdSchema } from '@/lib/features/placement/workload';

const setPlacementSchema = z.object({
  type: z.literal('set-placement'),
  /** Optional only so that a wish for a cluster-wide rule gets its reason. */
  namespace: z.string().optional(),
  /** Without one, the terms are the namespace's. */
  workload: workloadIdSchema.optional(),
  /** The terms when the form opened. A script leaves them out, and overwrites what there is. */
  from: ruleSchema.optional(),
  to: ruleSchema,
  /** The pairs of the workload's nodeSelector that `to` takes over. */
  convert: z.record(z.string(), z.string()).optional(),
  /** What to do for the workloads that the two levels together leave without a node. */
  cure: z.enum(['replace', 'widen']).optional(),
});

const syncPlacementSchema = z.object({
  type: z.literal('sync-placement'),
  namespace: z.string(),
  /** Without one, all that are out of sync. */
  workload: workloadIdSchema.optional(),
});

const rollBackPlacementSchema = z.object({
  type: z.literal('roll-back-placement'),
  namespace: z.string(),
  workload: workloadIdSchema,
});

export const PLACEMENT_CHANGES = [setPlacementSchema, syncPlacementSchema, rollBackPlacementSchema] as const;

export type SetPlacement = z.infer<typeof setPlacementSchema>;
export type RollBackPlacement = z.infer<typeof rollBackPlacementSchema>;
