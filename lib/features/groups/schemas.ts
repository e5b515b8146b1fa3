import { z } from 'zod';
import { capacitySchema } from '@/lib/capi/capacity';
import { groupIdSchema } from '@/lib/capi/group';
import { groupSettingsSchema } from '@/lib/capi/settings/values';

const someSettings = groupSettingsSchema.partial().strict();

/** What the form asks besides the settings themselves. */
const answers = {
  allowFewerThanTwo: z.boolean().optional(),
  /** The size of a machine, where its template does not say. A group that autoscales from zero needs it. */
  capacity: capacitySchema.optional(),
};

const configureGroupSchema = z
  .object({
    type: z.literal('configure-group'),
    group: groupIdSchema,
    /** The edited settings: as they were when the form opened, and as they are to be. */
    from: someSettings,
    to: someSettings,
    /** For `default`: the inheriting groups that are to stay as they are. */
    leaveOut: z.array(z.string()).optional(),
    ...answers,
  })
  .refine(
    ({ from, to }) => Object.keys(to).every((name) => name in from),
    'Each setting in "to" needs its old value in "from".',
  );

/** What a new group starts from. */
export const groupOriginSchema = z.object({
  source: z.string().optional(),
  /** The kind of its machine template, where that differs from the source's. */
  provider: z.string().optional(),
  /** For a topology, the worker class, where that differs from the source's. */
  workerClass: z.string().optional(),
});

export const createGroupSchema = z.object({
  type: z.literal('create-group'),
  name: z.string(),
  origin: groupOriginSchema,
  settings: someSettings,
  ...answers,
});

export const deleteGroupSchema = z.object({ type: z.literal('delete-group'), group: groupIdSchema });

const syncGroupSchema = z.object({ type: z.literal('sync-group'), group: groupIdSchema });

export const GROUP_CHANGES = [
  configureGroupSchema,
  createGroupSchema,
  deleteGroupSchema,
  syncGroupSchema,
] as const;

export type ConfigureGroup = z.infer<typeof configureGroupSchema>;
export type CreateGroup = z.infer<typeof createGroupSchema>;
export type DeleteGroup = z.infer<typeof deleteGroupSchema>;
export type SyncGroup = z.infer<typeof syncGroupSchema>;
export type GroupOrigin = z.infer<typeof groupOriginSchema>;
export type Answers = Pick<ConfigureGroup, keyof typeof answers>;
