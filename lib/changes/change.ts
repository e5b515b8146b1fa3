/** Every kind of change. A new feature adds its schema here and its planner to `server/changes/planners`. */
import { z } from 'zod';
import { FAMILY_CHANGES } from './family/schemas';
import { GROUP_CHANGES } from './group/schemas';
import { NODE_CONFIG_CHANGES } from './node-config/schemas';
import { NODE_CHANGES } from './node/schemas';
import { PLACEMENT_CHANGES } from './placement/schemas';
import { REMEDY_CHANGES } from './remedy/schemas';
import { RESOURCE_CHANGES } from './resource/schemas';
import { ROLLOUT_CHANGES } from './rollout/schemas';

export const changeSchema = z.discriminatedUnion('type', [
  ...GROUP_CHANGES,
  ...FAMILY_CHANGES,
  ...NODE_CHANGES,
  ...NODE_CONFIG_CHANGES,
  ...RESOURCE_CHANGES,
  ...ROLLOUT_CHANGES,
  ...REMEDY_CHANGES,
  ...PLACEMENT_CHANGES,
]);

export type Change = z.infer<typeof changeSchema>;

export const previewRequestSchema = z.object({
  cluster: z.object({ namespace: z.string().min(1), name: z.string().min(1) }),
  change: changeSchema,
});

export const applyRequestSchema = previewRequestSchema.extend({
  /** Becomes part of new objects' names. */
  id: z.string().regex(/^[a-z0-9]{12}$/),
  digest: z.string(),
  typedName: z.string().optional(),
  ticked: z.boolean().optional(),
});

export type PreviewRequest = z.infer<typeof previewRequestSchema>;
export type ApplyRequest = z.infer<typeof applyRequestSchema>;
