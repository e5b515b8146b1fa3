/** A group's settings as the form holds them: as text, the way they show on screen. */
import { DEFAULTS, type GroupSettings, type HealthCheck } from '@/lib/capi/settings/values';
import { formatDuration } from '@/lib/kube/duration';
import type { StringMap } from '@/lib/kube/object';

/** The settings that are one line of text, by how that text is read. */
export const TEXT_SETTINGS = {
  replicas: 'whole',
  revisionHistoryLimit: 'whole',
  maxRetry: 'whole',
  maxSurge: 'share',
  maxUnavailable: 'share',
  maxInFlight: 'share',
  minReadySeconds: 'duration',
  nodeDrainTimeout: 'duration',
  nodeVolumeDetachTimeout: 'duration',
  nodeDeletionTimeout: 'duration',
  progressDeadlineSeconds: 'duration',
  retryPeriod: 'duration',
  minHealthyPeriod: 'duration',
  version: 'version',
  strategy: 'text',
  deleteOrder: 'text',
  failureDomain: 'text',
} as const;

export type TextSetting = keyof typeof TEXT_SETTINGS;
export const TEXT_SETTING_NAMES = Object.keys(TEXT_SETTINGS) as TextSetting[];

export interface Entry {
  key: string;
  value: string;
}

export interface HealthCheckValues {
  name: string;
  conditions: { type: string; status: string; timeout: string }[];
  startupTimeout: string;
  maxUnhealthy: string;
  unhealthyRange: string;
}

export interface FormValues
  extends
    Record<TextSetting, string>,
    Pick<
      GroupSettings,
      | 'taints'
      | 'joinTaints'
      | 'template'
      | 'variables'
      | 'clusterVariables'
      | 'startupScript'
      | 'os'
      | 'overrides'
      | 'useAsTemplateOnly'
    > {
  name: string;
  method: 'Manual' | 'Automatic';
  autoscaling: { min: string; max: string };
  allowFewerThanTwo: boolean;
  roles: string;
  nodeLabels: Entry[];
  nodeAnnotations: Entry[];
  healthChecks: HealthCheckValues[];
  capacity: { cpus: string; memory: string; gpus: string };
  /** By schema-driven form, how many of its fields hold text that cannot be stored yet. */
  unstorable: number[];
  /** Why the text in the JSON view cannot be taken over. */
  unreadableJson?: string;
}

const plain = (value: string | number | null | undefined): string => String(value ?? '');
const duration = (seconds: number | null): string => (seconds === null ? '' : formatDuration(seconds));
const entries = (map: StringMap): Entry[] => Object.entries(map).map(([key, value]) => ({ key, value }));

function textOf(name: TextSetting, value: string | number | null): string {
  // A field that has seconds in its name shows them as a bare number.
  const asDuration =
    TEXT_SETTINGS[name] === 'duration' && !name.endsWith('Seconds') && typeof value === 'number';
  return asDuration ? duration(value) : plain(value);
}

/** The default of a text field, as its placeholder. */
export function placeholderOf(name: TextSetting): string {
  return textOf(name, (DEFAULTS as Partial<GroupSettings>)[name] ?? null);
}

export function toHealthCheckValues(check: HealthCheck): HealthCheckValues {
  return {
    name: check.name,
    conditions: check.conditions.map((condition) => ({ ...condition, timeout: duration(condition.timeout) })),
    startupTimeout: duration(check.startupTimeout),
    maxUnhealthy: plain(check.maxUnhealthy),
    unhealthyRange: plain(check.unhealthyRange).replace(/^\[|\]$/g, ''),
  };
}

export function toFormValues(settings: GroupSettings, name: string): FormValues {
  const { autoscaling, replicas } = settings;
  const texts = Object.fromEntries(TEXT_SETTING_NAMES.map((each) => [each, textOf(each, settings[each])]));
  return {
    ...settings,
    ...(texts as Record<TextSetting, string>),
    name,
    strategy: settings.strategy ?? DEFAULTS.strategy,
    method: autoscaling ? 'Automatic' : 'Manual',
    // The range on offer holds today's count, so that switching to it changes nothing by accident.
    autoscaling: autoscaling
      ? { min: plain(autoscaling.min), max: plain(autoscaling.max) }
      : { min: plain(Math.min(replicas ?? 2, 2)), max: plain(Math.max(replicas ?? 2, 2)) },
    allowFewerThanTwo: (autoscaling?.min ?? replicas ?? 2) < 2,
    roles: settings.roles.join(', '),
    nodeLabels: entries(settings.nodeLabels),
    nodeAnnotations: entries(settings.nodeAnnotations),
    healthChecks: settings.healthChecks.map(toHealthCheckValues),
    capacity: { cpus: '', memory: '', gpus: '' },
    unstorable: [],
  };
}
