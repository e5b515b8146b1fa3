import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { groupIdSchema } from '@/lib/capi/group';
import { reasonSchema } from '@/lib/kube/maintenance';
import { drainPermissionsSchema } from '@/lib/kube/drain-record';
import { taintSchema } from '@/lib/kube/taints';

const MOST_NODES = 200;

/** A machine that has no node goes by its own name. */
const nodeName = z.string().regex(/^[a-z0-9][a-z0-9.-]{0,252}$/, "Give a node's name.");

const nodes = z
  .array(nodeName)
  .min(1, 'Name at least one node.')
  .max(MOST_NODES, `Name ${MOST_NODES} nodes or fewer.`)
  .transform((names) => uniq(names));

const onNodes = <Type extends string>(
  type: Type,
): z.ZodObject<{ type: z.ZodLiteral<Type>; nodes: typeof nodes }> =>
  z.object({ type: z.literal(type), nodes });

const drainSchema = onNodes('drain-nodes').extend({ consent: drainPermissionsSchema.optional() });

const startMaintenanceSchema = onNodes('start-maintenance').extend({
  consent: drainPermissionsSchema.optional(),
  reason: reasonSchema,
});

const nodeMetadataSchema = z.object({
  labels: z.record(z.string(), z.string()).optional(),
  taints: z.array(taintSchema).optional(),
});

const editNodeSchema = z.object({
  type: z.literal('edit-node'),
  node: nodeName,
  /** As they were when the form opened, and as they are to be. An entry that is in neither stays as it is. */
  from: nodeMetadataSchema,
  to: nodeMetadataSchema,
});

export const cordonGroupSchema = z.object({ type: z.literal('cordon-group'), group: groupIdSchema });

export const uncordonGroupSchema = z.object({
  type: z.literal('uncordon-group'),
  group: groupIdSchema,
  /** The nodes that stay cordoned. */
  except: z.array(z.string()).optional(),
});

export const drainGroupSchema = z.object({
  type: z.literal('drain-group'),
  group: groupIdSchema,
  consent: drainPermissionsSchema.optional(),
  /** Takes only this many of the nodes that are not drained yet. */
  batch: z.number().int().min(1).optional(),
});

export const NODE_CHANGES = [
  onNodes('cordon-nodes'),
  onNodes('uncordon-nodes'),
  drainSchema,
  onNodes('cancel-drain'),
  startMaintenanceSchema,
  onNodes('end-maintenance'),
  onNodes('replace-machines'),
  onNodes('remove-and-shrink'),
  onNodes('delete-unidentified-nodes'),
  editNodeSchema,
  cordonGroupSchema,
  uncordonGroupSchema,
  drainGroupSchema,
] as const;

export type DrainNodes = z.infer<typeof drainSchema>;
export type DrainGroup = z.infer<typeof drainGroupSchema>;
export type StartMaintenance = z.infer<typeof startMaintenanceSchema>;
export type EditNode = z.infer<typeof editNodeSchema>;
export type NodeMetadata = z.infer<typeof nodeMetadataSchema>;
