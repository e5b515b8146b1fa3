import { z } from 'zod';
import type { StoredFormat } from '@/lib/base/stored';

/** On a Machine: hides it from every health check, whatever the value. */
export const SKIP_REMEDIATION = 'cluster.x-k8s.io/skip-remediation';
/** On a Node: keeps the autoscaler from removing it, however empty it is. */
export const SCALE_DOWN_DISABLED = 'cluster-autoscaler.kubernetes.io/scale-down-disabled';

const LONGEST_REASON = 500;

export const reasonSchema = z
  .string()
  .trim()
  .min(1, 'Say why, such as "Replacing a disk".')
  .max(LONGEST_REASON, `Keep it to ${LONGEST_REASON} characters.`);

const maintenanceSchema = z.object({
  /** The ID of the change that started it. */
  id: z.string(),
  by: z.string(),
  reason: z.string(),
  since: z.iso.datetime(),
  /** What the start put in place. The end takes back this much, and leaves what was there before. */
  added: z.object({ cordon: z.boolean(), scaleDownDisabled: z.boolean() }),
});

export type Maintenance = z.infer<typeof maintenanceSchema>;

export const MAINTENANCE: StoredFormat<Maintenance> = {
  key: 'nodedeck.dev/maintenance',
  version: 1,
  schema: maintenanceSchema.loose(),
};
