/** A group's settings in one vocabulary for every API version. `null` is "not set"; times are in seconds. */
import { z } from 'zod';
import { taintSchema } from '@/lib/kube/taints';

export const STRATEGIES = ['RollingUpdate', 'OnDelete'] as const;
export const DELETE_ORDERS = ['Random', 'Newest', 'Oldest'] as const;
export const OPERATING_SYSTEMS = ['Linux', 'Windows'] as const;
export const PROPAGATIONS = ['Always', 'OnInitialization'] as const;

const number = z.number().nullable();
const text = z.string().nullable();
const intOrPercent = z.union([z.number(), z.string()]).nullable();
const stringMap = z.record(z.string(), z.string());
const fields = z.record(z.string(), z.unknown());

const groupTaintSchema = taintSchema.extend({ propagation: z.enum(PROPAGATIONS) });

const healthCheckSchema = z.object({
  name: z.string(),
  conditions: z.array(z.object({ type: z.string(), status: z.string(), timeout: z.number() })),
  startupTimeout: number,
  maxUnhealthy: intOrPercent,
  unhealthyRange: text,
});

/** Shapes only. What is stored may break the rules, and must still open; `lib/changes/group/rules` judges edits. */
export const groupSettingsSchema = z.object({
  // Edits are written in this order, so the range comes first: it decides who owns the count.
  autoscaling: z.object({ min: number, max: number }).nullable(),
  replicas: number,
  version: text,
  strategy: text,
  maxSurge: intOrPercent,
  maxUnavailable: intOrPercent,
  minReadySeconds: number,
  nodeDrainTimeout: number,
  nodeVolumeDetachTimeout: number,
  nodeDeletionTimeout: number,
  progressDeadlineSeconds: number,
  revisionHistoryLimit: number,
  failureDomain: text,
  deleteOrder: text,
  maxRetry: number,
  retryPeriod: number,
  minHealthyPeriod: number,
  roles: z.array(z.string()),
  nodeLabels: stringMap,
  nodeAnnotations: stringMap,
  startupScript: z.string(),
  taints: z.array(groupTaintSchema),
  joinTaints: z.array(taintSchema),
  /** The machine template's `spec.template.spec`. */
  template: fields,
  /** The ClusterClass's variables as they hold for this group, and as they hold for the whole cluster. */
  variables: fields,
  clusterVariables: fields,
  healthChecks: z.array(healthCheckSchema),
  maxInFlight: intOrPercent,
  os: z.enum(OPERATING_SYSTEMS),
  /** The parameters that the group does not inherit from `default`; `null` when it inherits nothing. */
  overrides: z.array(z.string()).nullable(),
  useAsTemplateOnly: z.boolean(),
});

export type GroupSettings = z.infer<typeof groupSettingsSchema>;
export type SettingName = keyof GroupSettings;
export type GroupTaint = z.infer<typeof groupTaintSchema>;
export type HealthCheck = z.infer<typeof healthCheckSchema>;

export const SETTING_NAMES = groupSettingsSchema.keyof().options;

/** What Cluster API, or Nodedeck for the last two, assumes where nothing is set. */
export const DEFAULTS = {
  strategy: 'RollingUpdate',
  maxSurge: 1,
  maxUnavailable: 0,
  minReadySeconds: 0,
  nodeDrainTimeout: 0,
  nodeVolumeDetachTimeout: 0,
  nodeDeletionTimeout: 10,
  deleteOrder: 'Random',
  retryPeriod: 0,
  minHealthyPeriod: 3600,
  progressDeadlineSeconds: 600,
  revisionHistoryLimit: 1,
} as const satisfies Partial<GroupSettings>;

export const DEFAULT_STARTUP_TIMEOUT = 600;

export function pickSettings(settings: GroupSettings, names: SettingName[]): Partial<GroupSettings> {
  return Object.fromEntries(names.map((name) => [name, settings[name]]));
}
