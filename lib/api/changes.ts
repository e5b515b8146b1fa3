/** Every kind of change. A new feature adds its schema here and its planner to `server/changes/planners`. */
import { z } from 'zod';
import { LONGEST_REASON } from '@/lib/features/activity/change-event';
import { GROUP_CHANGES } from '@/lib/features/groups/schemas';
import { HISTORY_CHANGES } from '@/lib/features/history/schemas';
import { NODE_CONFIG_CHANGES } from '@/lib/features/node-config/schemas';
import { NODE_CHANGES } from '@/lib/features/nodes/schemas';
import { OPERATION_CHANGES } from '@/lib/features/operations/schemas';
import { PLACEMENT_CHANGES } from '@/lib/features/placement/changes/schemas';
import { REMEDY_CHANGES } from '@/lib/features/remedies/schemas';
import { RESOURCE_CHANGES } from '@/lib/features/resources/schemas';
import { ROLLOUT_CHANGES } from '@/lib/features/rollouts/schemas';
import { RANKING_CHANGES } from '@/lib/features/ranking/schemas';
import { TEMPLATE_CHANGES } from '@/lib/features/templates/schemas';
import { clusterRefSchema } from '@/lib/kube/cluster-ref-schema';

export const changeSchema = z.discriminatedUnion('type', [
  ...GROUP_CHANGES,
  ...TEMPLATE_CHANGES,
  ...RANKING_CHANGES,
  ...NODE_CHANGES,
  ...HISTORY_CHANGES,
  ...NODE_CONFIG_CHANGES,
  ...RESOURCE_CHANGES,
  ...ROLLOUT_CHANGES,
  ...REMEDY_CHANGES,
  ...PLACEMENT_CHANGES,
  ...OPERATION_CHANGES,
]);

export type Change = z.infer<typeof changeSchema>;

export const previewRequestSchema = z.object({
  cluster: clusterRefSchema,
  change: changeSchema,
});

export const applyRequestSchema = previewRequestSchema.extend({
  /** Becomes part of new objects' names. */
  id: z.string().regex(/^[a-z0-9]{12}$/),
  digest: z.string(),
  typedName: z.string().optional(),
  /** The kinds of the consents that the operator has ticked. The digest holds their subjects. */
  accepted: z.array(z.string()).optional(),
  /** For the audit trail. */
  reason: z
    .string()
    .max(LONGEST_REASON, `The reason can have ${LONGEST_REASON} characters at most.`)
    .optional(),
});

export type PreviewRequest = z.infer<typeof previewRequestSchema>;
export type ApplyRequest = z.infer<typeof applyRequestSchema>;

/** `id` is that of the review, so that new objects have the same names in both. */
export const gitReviewRequestSchema = applyRequestSchema.pick({ cluster: true, change: true, id: true });
export const proposeRequestSchema = applyRequestSchema.extend({ filesDigest: z.string() });

export type GitReviewRequest = z.infer<typeof gitReviewRequestSchema>;
export type ProposeRequest = z.infer<typeof proposeRequestSchema>;
