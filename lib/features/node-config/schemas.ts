import { z } from 'zod';
import { groupIdSchema } from '@/lib/capi/group';
import { nodeConfigSchema } from './bootstrap/values';

const someConfig = nodeConfigSchema.partial().strict();

const configureNodesSchema = z
  .object({
    type: z.literal('configure-nodes'),
    /** The first is the group whose form was open. The others get the same edits. */
    groups: z.array(groupIdSchema).min(1).max(100),
    from: someConfig,
    to: someConfig,
    /** For `default`: the inheriting groups that are to stay as they are. */
    leaveOut: z.array(z.string()).optional(),
  })
  .refine(
    ({ from, to }) => Object.keys(to).every((name) => name in from),
    'Each part in "to" needs its old value in "from".',
  );

const poolSettingsSchema = z
  .object({ paused: z.boolean(), maxUnavailable: z.union([z.number(), z.string()]).nullable() })
  .partial()
  .strict();

const configurePoolSchema = z.object({
  type: z.literal('configure-pool'),
  pool: z.string().min(1),
  from: poolSettingsSchema,
  to: poolSettingsSchema,
});

const kubeletConfigValuesSchema = z.object({
  /** The `matchLabels` of its pool selector. */
  selector: z.record(z.string(), z.string()),
  kubelet: z.record(z.string(), z.unknown()),
  autoSizingReserved: z.boolean(),
});

const saveKubeletConfigSchema = z.object({
  type: z.literal('save-kubelet-config'),
  name: z.string(),
  /** Null for a new one. */
  from: kubeletConfigValuesSchema.nullable(),
  to: kubeletConfigValuesSchema,
  /** A pool that is to get the selector's labels. */
  labelPool: z.string().optional(),
});

const deleteKubeletConfigSchema = z.object({
  type: z.literal('delete-kubelet-config'),
  name: z.string().min(1),
});

export const NODE_CONFIG_CHANGES = [
  configureNodesSchema,
  configurePoolSchema,
  saveKubeletConfigSchema,
  deleteKubeletConfigSchema,
] as const;

export type ConfigureNodes = z.infer<typeof configureNodesSchema>;
export type ConfigurePool = z.infer<typeof configurePoolSchema>;
export type KubeletConfigValues = z.infer<typeof kubeletConfigValuesSchema>;
export type SaveKubeletConfig = z.infer<typeof saveKubeletConfigSchema>;
