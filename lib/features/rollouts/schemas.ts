import { z } from 'zod';
import { groupIdSchema } from '@/lib/capi/group';

const group = groupIdSchema;

const restartSchema = z.object({
  type: z.literal('restart-rollout'),
  group,
  /** When it was asked for. It travels with the change, so that the review and the apply write the same time. */
  at: z.iso.datetime({ offset: true }).optional(),
});

export const ROLLOUT_CHANGES = [
  z.object({ type: z.literal('pause-rollout'), group }),
  z.object({ type: z.literal('resume-rollout'), group }),
  restartSchema,
  z.object({ type: z.literal('replace-outdated'), group }),
  z.object({ type: z.literal('freeze-cluster') }),
  z.object({ type: z.literal('unfreeze-cluster') }),
] as const;

export type RestartRollout = z.infer<typeof restartSchema>;
