/** What runs on a group's nodes, in one vocabulary for every API version. */
import { z } from 'zod';

const fields = z.record(z.string(), z.unknown());

/** `content` is null where it is compressed or comes from a Secret, and so cannot be edited here. */
const fileSchema = z.object({ content: z.string().nullable(), permissions: z.string(), owner: z.string() });

export const nodeConfigSchema = z.object({
  // Edits are written in this order, since a file may itself be a kubelet patch.
  files: z.record(z.string(), fileSchema),
  kubelet: fields,
  /** The flags that no kubelet setting stands for. */
  kubeletFlags: z.record(z.string(), z.string()),
  startupScript: z.string(),
  afterJoinScript: z.string(),
  ntpServers: z.array(z.string()),
  /** By user. */
  sshKeys: z.record(z.string(), z.array(z.string())),
  /** The whole template of another bootstrap provider. */
  bootstrap: fields,
});

export type NodeConfig = z.infer<typeof nodeConfigSchema>;
export type NodeFile = z.infer<typeof fileSchema>;
export type NodeConfigName = keyof NodeConfig;

export const NODE_CONFIG_NAMES = nodeConfigSchema.keyof().options;
