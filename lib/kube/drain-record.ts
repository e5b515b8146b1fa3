/** A drain's state. It lives on each of its Nodes, so that any replica can show or cancel it. */
import { z } from 'zod';
import type { StoredFormat } from '@/lib/base/stored';

/** Without a heartbeat for this long a drain is interrupted, and whoever ran it may not go on. */
export const LEASE_MS = 30_000;

/** Which pods the operator lets a drain evict, although something is lost with them. */
export const drainPermissionsSchema = z.object({
  /** Evict pods that lose an `emptyDir`. */
  localData: z.boolean().optional(),
  /** Evict pods that no controller will create again. */
  unmanaged: z.boolean().optional(),
});

export type DrainPermissions = z.infer<typeof drainPermissionsSchema>;

const remainingPodSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  /** `held` is tried again and again. `left` is not tried, and `failed` was refused for good. */
  state: z.enum(['stopping', 'held', 'left', 'failed']),
  reason: z.string().optional(),
  budget: z.string().optional(),
});

const drainSchema = z.object({
  /** The ID of the change that started it. */
  id: z.string(),
  by: z.string(),
  startedAt: z.iso.datetime(),
  heartbeatAt: z.iso.datetime(),
  /** Claimed by the process that evicts, so that a change applied twice runs once. */
  runner: z.string().optional(),
  consent: drainPermissionsSchema,
  /** All nodes of the drain, in order. */
  queue: z.array(z.string()),
  phase: z.enum(['queued', 'draining', 'drained', 'incomplete', 'failed', 'cancelled', 'interrupted']),
  message: z.string().optional(),
  cancelledBy: z.string().optional(),
  /** How many pods have left the node. */
  gone: z.number(),
  pods: z.array(remainingPodSchema),
});

export type RemainingPod = z.infer<typeof remainingPodSchema>;
export type DrainRecord = z.infer<typeof drainSchema>;
export type DrainStatus = DrainRecord['phase'];

export const DRAIN: StoredFormat<DrainRecord> = {
  key: 'nodedeck.dev/drain',
  version: 1,
  schema: drainSchema.loose(),
};

export function isUnderWay(status: DrainStatus | undefined): boolean {
  return status === 'queued' || status === 'draining';
}

export function drainStatus({ phase, heartbeatAt }: DrainRecord, now: number): DrainStatus {
  return isUnderWay(phase) && now - Date.parse(heartbeatAt) > LEASE_MS ? 'interrupted' : phase;
}
