/** Settings in the words of the form, for a review. */
import { dequal as equal } from 'dequal';
import {
  DEFAULT_STARTUP_TIMEOUT,
  DEFAULTS,
  SETTING_NAMES,
  type GroupSettings,
  type GroupTaint,
  type HealthCheck,
  type SettingName,
} from '@/lib/capi/settings/values';
import { differences, type Merged } from '@/lib/changes/merge';
import type { Conflict, FieldChange } from '@/lib/changes/plan';
import { formatDuration } from '@/lib/kube/duration';
import type { GroupKind } from '@/lib/kube/object';
import { formatPath, fromPointer, type Path } from '@/lib/kube/path';
import { formatTaint, taintId, type Taint } from '@/lib/kube/taints';
import { describeTemplateField } from '@/lib/providers';
import { count, nameList } from '@/lib/text';
import { TEXT_SETTINGS } from './form-values';

export const SETTING_LABELS: Record<SettingName, string> = {
  autoscaling: 'Scaling method',
  replicas: 'Replicas requested',
  version: 'Kubernetes version',
  strategy: 'Strategy',
  maxSurge: 'maxSurge',
  maxUnavailable: 'maxUnavailable',
  minReadySeconds: 'minReadySeconds',
  nodeDrainTimeout: 'nodeDrainTimeout',
  nodeVolumeDetachTimeout: 'nodeVolumeDetachTimeout',
  nodeDeletionTimeout: 'nodeDeletionTimeout',
  progressDeadlineSeconds: 'progressDeadlineSeconds',
  revisionHistoryLimit: 'revisionHistoryLimit',
  failureDomain: 'Failure domain',
  deleteOrder: 'Delete order',
  maxRetry: 'maxRetry',
  retryPeriod: 'retryPeriod',
  minHealthyPeriod: 'minHealthyPeriod',
  roles: 'Roles',
  nodeLabels: 'Node labels',
  nodeAnnotations: 'Node annotations',
  startupScript: 'Start-up script',
  taints: 'Taints',
  joinTaints: 'Taints at join time',
  template: 'Machine template',
  variables: 'Variable',
  clusterVariables: 'Cluster variable',
  healthChecks: 'Health check',
  maxInFlight: 'Repairs at once',
  os: 'Operating system',
  overrides: 'Inherit from default',
  useAsTemplateOnly: 'Use as template only',
};

const NOT_SET = 'not set';

function plainText(value: unknown): string {
  if (value === undefined || value === null) return NOT_SET;
  if (value === '') return '(empty)';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function taintText(taint: Taint | GroupTaint): string {
  return formatTaint(taint) + ('propagation' in taint ? ` (${taint.propagation})` : '');
}

function healthCheckText({ conditions, startupTimeout, maxUnhealthy, unhealthyRange }: HealthCheck): string {
  return [
    ...conditions.map(({ type, status, timeout }) => `${type}=${status} for ${formatDuration(timeout)}`),
    `startup ${formatDuration(startupTimeout ?? DEFAULT_STARTUP_TIMEOUT)}`,
    `unhealthy ${unhealthyRange ?? `at most ${maxUnhealthy ?? '100%'}`}`,
  ].join(', ');
}

const TEXTS: { [Name in SettingName]?: (value: GroupSettings[Name]) => string } = {
  autoscaling: (range) => (range ? `Automatic, ${range.min ?? '?'}–${range.max ?? '?'} nodes` : 'Manual'),
  roles: (roles) => roles.join(', ') || 'none',
  startupScript: (script) => (script ? count(script.trimEnd().split('\n').length, 'line') : 'none'),
  useAsTemplateOnly: (on) => (on ? 'yes' : 'no'),
  overrides(keys) {
    const own = nameList(keys?.map((key) => fromPointer(key).at(-1) ?? key) ?? [], 8);
    return keys ? `yes${own && `, except ${own}`}` : 'no';
  },
  healthChecks: (checks) => checks.map(healthCheckText).join('; ') || 'off',
};

function settingText<Name extends SettingName>(name: Name, value: GroupSettings[Name]): string {
  const custom = TEXTS[name];
  if (custom) return custom(value);
  const shown = value ?? (DEFAULTS as Partial<GroupSettings>)[name];
  const isDuration =
    typeof shown === 'number' && (TEXT_SETTINGS as Record<string, string>)[name] === 'duration';
  const text = isDuration ? formatDuration(shown) : plainText(shown);
  return value === null && shown !== undefined ? `${text} (default)` : text;
}

/** One entry of a setting that is a map or a keyed list. */
function entry(
  name: SettingName,
  path: Path,
  value: unknown,
  templateKind?: GroupKind,
): { label: string; text: string } {
  if (name === 'template' && templateKind) return describeTemplateField(templateKind, path, value);
  return { label: `${SETTING_LABELS[name]} ${formatPath(path)}`, text: plainText(value) };
}

function taintChanges(name: SettingName, before: Taint[], after: Taint[]): FieldChange[] {
  const textIn = (list: Taint[], id: string): string => {
    const taint = list.find((candidate) => taintId(candidate) === id);
    return taint ? taintText(taint) : NOT_SET;
  };
  return [...new Set([...before, ...after].map(taintId))]
    .map((id) => ({ label: SETTING_LABELS[name], before: textIn(before, id), after: textIn(after, id) }))
    .filter((change) => change.before !== change.after);
}

const MAPS: SettingName[] = ['nodeLabels', 'nodeAnnotations', 'template', 'variables', 'clusterVariables'];

export function describeSetting(
  name: SettingName,
  before: GroupSettings,
  after: GroupSettings,
  templateKind?: GroupKind,
): FieldChange[] {
  if (equal(before[name], after[name])) return [];
  if (name === 'taints' || name === 'joinTaints') return taintChanges(name, before[name], after[name]);
  if (!MAPS.includes(name)) {
    const [old, next] = [settingText(name, before[name]), settingText(name, after[name])];
    const edited = name === 'startupScript' && old === next;
    return [{ label: SETTING_LABELS[name], before: old, after: edited ? `${next} (edited)` : next }];
  }
  return differences(before[name], after[name]).map((difference) => {
    const { label, text } = entry(name, difference.path, difference.after, templateKind);
    return { label, before: entry(name, difference.path, difference.before, templateKind).text, after: text };
  });
}

export function describeSettings(
  before: GroupSettings,
  after: GroupSettings,
  templateKind?: GroupKind,
): FieldChange[] {
  return SETTING_NAMES.flatMap((name) => describeSetting(name, before, after, templateKind));
}

export function describeConflict(
  name: SettingName,
  { path, opened, mine, theirs }: Merged<unknown>['conflicts'][number],
  templateKind?: GroupKind,
): Conflict {
  const describe = (value: unknown): { label: string; text: string } =>
    path.length > 0
      ? entry(name, path, value, templateKind)
      : { label: SETTING_LABELS[name], text: settingText(name, value as GroupSettings[SettingName]) };
  return {
    label: describe(mine).label,
    opened: describe(opened).text,
    theirs: describe(theirs).text,
    mine: describe(mine).text,
  };
}
