/** From the form's values back to settings, with every problem at its field. */
import { dequal as equal } from 'dequal';
import type { GroupSettings, HealthCheck, SettingName } from '@/lib/capi/settings/values';
import type { Finding } from '@/lib/changes/plan';
import type { StringMap } from '@/lib/kube/object';
import type { Path } from '@/lib/kube/path';
import { sizeCodec } from '@/lib/providers/size';
import type { FieldProblem } from '@/lib/reading';
import { cleanInput } from '@/lib/text';
import type { GroupForm } from '@/lib/views/group-form';
import { readAnnotation, READERS, readLabel, readRoles, readScript, type Reader } from './form-text';
import {
  TEXT_SETTING_NAMES,
  TEXT_SETTINGS,
  toFormValues,
  type Entry,
  type FormValues,
  type HealthCheckValues,
} from './form-values';
import { knownCapacity, needsCapacity } from './from-zero';
import { changedSettings, checkEdit } from './rules';
import type { Answers } from './schemas';

export interface FormReading {
  settings: GroupSettings;
  changed: SettingName[];
  answers: Answers;
  /** Whether the form has to ask for the size of a machine. */
  asksCapacity: boolean;
  problems: FieldProblem[];
}

class Parser {
  readonly problems: FieldProblem[] = [];

  complain(path: Path, message: string): void {
    this.problems.push({ path, message });
  }

  read<Value>(path: Path, reader: Reader<Value>, text: string, whenEmpty?: string): Value | null {
    const reading = reader(text);
    const value = 'value' in reading ? reading.value : null;
    if ('problem' in reading) this.complain(path, reading.problem);
    else if (value === null && whenEmpty) this.complain(path, whenEmpty);
    return value;
  }

  entries(field: string, rows: Entry[]): StringMap {
    const map = new Map<string, string>();
    for (const [index, { key, value }] of rows.entries()) {
      if (map.has(key)) this.complain([field, index, 'key'], `${key} is listed already. Keep one of them.`);
      else if (key) map.set(key, value);
      else if (value) this.complain([field, index, 'key'], 'Give a key for this value.');
    }
    return Object.fromEntries(map);
  }

  healthCheck(values: HealthCheckValues, index: number): HealthCheck {
    const at = (...path: Path): Path => ['healthChecks', index, ...path];
    return {
      name: values.name,
      conditions: values.conditions.map(({ type, status, timeout }, row) => ({
        type: cleanInput(type),
        status,
        timeout:
          this.read(
            at('conditions', row, 'timeout'),
            READERS.duration,
            timeout,
            'Give a time, such as 5m.',
          ) ?? 0,
      })),
      startupTimeout: this.read(at('startupTimeout'), READERS.duration, values.startupTimeout),
      maxUnhealthy: this.read(at('maxUnhealthy'), READERS.share, values.maxUnhealthy),
      unhealthyRange: this.read(at('unhealthyRange'), READERS.range, values.unhealthyRange),
    };
  }

  capacity({ cpus, memory, gpus }: FormValues['capacity']): Answers['capacity'] {
    const count = this.read(['capacity', 'cpus'], READERS.whole, cpus, 'Give the vCPUs of one machine.');
    if (count === 0) this.complain(['capacity', 'cpus'], 'Give 1 or more.');
    const size = sizeCodec('MiB').parse(memory);
    if ('problem' in size) this.complain(['capacity', 'memory'], size.problem);
    const gpuCount = this.read(['capacity', 'gpus'], READERS.whole, gpus) ?? undefined;
    return count && 'value' in size
      ? { cpus: count, memoryBytes: Number(size.value) * 2 ** 20, gpus: gpuCount }
      : undefined;
  }
}

/** The settings whose fields are not on screen, and whose leftover text must not be saved. */
function hiddenSettings({ method, strategy, useAsTemplateOnly }: FormValues): SettingName[] {
  return [
    ...(method === 'Automatic' || useAsTemplateOnly ? (['replicas'] as const) : []),
    ...(strategy === 'OnDelete' ? (['maxSurge', 'maxUnavailable'] as const) : []),
  ];
}

function parseTouched(values: FormValues, stored: GroupSettings, parser: Parser): GroupSettings {
  const initial = toFormValues(stored, values.name);
  const hidden = hiddenSettings(values);
  // Untouched fields are never parsed, so an odd stored value neither changes nor stands in the way.
  const touched = (name: SettingName): boolean =>
    !hidden.includes(name) && !equal(values[name], initial[name]);
  const texts = TEXT_SETTING_NAMES.filter(touched).map((name) => [
    name,
    parser.read<string | number>([name], READERS[TEXT_SETTINGS[name]], values[name]),
  ]);
  const bound = (name: 'min' | 'max'): number | null =>
    parser.read(['autoscaling', name], READERS.whole, values.autoscaling[name]);
  const range = (): GroupSettings['autoscaling'] =>
    values.method === 'Automatic' ? { min: bound('min'), max: bound('max') } : null;
  const { taints, joinTaints, template, variables, clusterVariables, os, overrides, useAsTemplateOnly } =
    values;
  return {
    ...stored,
    ...(Object.fromEntries(texts) as Partial<GroupSettings>),
    ...{ taints, joinTaints, template, variables, clusterVariables, os, overrides, useAsTemplateOnly },
    autoscaling: useAsTemplateOnly ? stored.autoscaling : range(),
    ...(touched('roles') && { roles: readRoles(values.roles) }),
    ...(touched('startupScript') && { startupScript: readScript(values.startupScript) }),
    ...(touched('nodeLabels') && {
      nodeLabels: parser.entries('nodeLabels', values.nodeLabels.map(readLabel)),
    }),
    ...(touched('nodeAnnotations') && {
      nodeAnnotations: parser.entries('nodeAnnotations', values.nodeAnnotations.map(readAnnotation)),
    }),
    ...(touched('healthChecks') && {
      healthChecks: values.healthChecks.map((check, index) => parser.healthCheck(check, index)),
    }),
  };
}

/** Where the form shows a finding. Schema-driven forms place theirs themselves. */
export function formPathOf({ field, path = [] }: Finding): Path | undefined {
  if (field === 'autoscaling') return [field, path[0] ?? 'min'];
  if (field === 'capacity') return [field, 'cpus'];
  if (field === 'healthChecks' && typeof path[0] === 'number') return [field, ...path];
  return field ? [field] : undefined;
}

export function readForm(
  values: FormValues,
  form: Pick<GroupForm, 'values' | 'size' | 'controlPlane' | 'hostsEtcd'>,
): FormReading {
  const parser = new Parser();
  const before = form.values;
  const settings = parseTouched(values, before, parser);
  const asksCapacity =
    needsCapacity(form.size, before, settings) && !knownCapacity(form.size, before, settings);
  const answers = {
    allowFewerThanTwo: values.allowFewerThanTwo,
    capacity: asksCapacity ? parser.capacity(values.capacity) : undefined,
  };
  if (values.unstorable.some(Boolean))
    parser.complain(['template'], 'A field holds text that cannot be stored. Correct it first.');

  if (values.unreadableJson) parser.complain(['unreadableJson'], values.unreadableJson);

  const unreadable = parser.problems.map(({ path }) => path[0]);
  for (const finding of checkEdit({ ...form, ...answers, before, after: settings })) {
    if (!unreadable.includes(finding.field)) parser.complain(formPathOf(finding) ?? [], finding.message);
  }
  return {
    settings,
    changed: changedSettings(before, settings),
    answers,
    asksCapacity,
    problems: parser.problems,
  };
}
