import { uniq } from 'es-toolkit';
import { z } from 'zod';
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
] as const;

export type DrainNodes = z.infer<typeof drainSchema>;
export type StartMaintenance = z.infer<typeof startMaintenanceSchema>;
export type EditNode = z.infer<typeof editNodeSchema>;
export type NodeMetadata = z.infer<typeof nodeMetadataSchema>;
