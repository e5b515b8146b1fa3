/** From the form's values back to settings, with every problem at its field. */
import { dequal as equal } from 'dequal';
import { mapValues } from 'es-toolkit';
import type { Path } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import { describeSettingProblem } from '@/lib/capi/settings/checks/wording';
import { FormParser } from '@/lib/capi/settings/form/parser';
import { READERS } from '@/lib/capi/settings/form/readers';
import {
  SETTINGS,
  type GroupSettings,
  type SettingInputs,
  type SettingName,
} from '@/lib/capi/settings/values';
import type { FormPlace } from '@/lib/plan/finding';
import { checkTemplateSpec } from '@/lib/providers';
import { sizeCodec } from '@/lib/providers/size';
import { toFormValues, type FormValues } from './form-values';
import type { GroupForm } from './form-view';
import { knownCapacity, leavesSizeUnknown, needsCapacity, type SizeFacts } from './from-zero';
import { changedSettings, editProblems } from './rules';
import type { Answers } from './schemas';

export interface FormReading {
  settings: GroupSettings;
  changed: SettingName[];
  answers: Answers;
  /** For whom the form asks the size of a machine. The autoscaler needs an answer, and the review can do without. */
  asksCapacity: 'autoscaler' | 'review' | false;
  problems: FieldProblem[];
}

function parseCapacity(
  { cpus, memory, gpus }: FormValues['capacity'],
  parser: FormParser,
): Answers['capacity'] {
  const count = parser.read(['capacity', 'cpus'], READERS.whole, cpus, 'Give the vCPUs of one machine.');
  if (count === 0) parser.complain(['capacity', 'cpus'], 'Give 1 or more.');
  const size = sizeCodec('MiB').parse(memory);
  if ('problem' in size) parser.complain(['capacity', 'memory'], size.problem);
  const gpuCount = parser.read(['capacity', 'gpus'], READERS.whole, gpus) ?? undefined;
  return count && 'value' in size
    ? { cpus: count, memoryBytes: Number(size.value) * 2 ** 20, gpus: gpuCount }
    : undefined;
}

function whoAsksCapacity(
  facts: SizeFacts,
  before: GroupSettings,
  after: GroupSettings,
): FormReading['asksCapacity'] {
  if (needsCapacity(facts, before, after) && !knownCapacity(facts, before, after)) return 'autoscaler';
  return leavesSizeUnknown(facts, before, after) && 'review';
}

/** The settings whose fields are not on screen, and whose leftover text must not be saved. */
function hiddenSettings({ method, strategy, useAsTemplateOnly }: FormValues): SettingName[] {
  return [
    ...(method === 'Automatic' || useAsTemplateOnly ? (['replicas'] as const) : []),
    ...(useAsTemplateOnly ? (['autoscaling'] as const) : []),
    ...(strategy === 'OnDelete' ? (['maxSurge', 'maxUnavailable'] as const) : []),
  ];
}

function parseSetting<Name extends SettingName>(
  name: Name,
  inputs: SettingInputs,
  parser: FormParser,
): GroupSettings[Name] {
  return SETTINGS[name].field.parse(inputs[name], parser, [name]);
}

function parseTouched(values: FormValues, stored: GroupSettings, parser: FormParser): GroupSettings {
  const initial = toFormValues(stored, values.name);
  const hidden = hiddenSettings(values);
  return mapValues(SETTINGS, (_, name) => {
    if (hidden.includes(name)) return stored[name];
    // The fields of the range always hold text, and the method says whether it counts.
    if (name === 'autoscaling')
      return values.method === 'Automatic' ? parseSetting(name, values, parser) : null;
    // Untouched fields are never parsed, so an odd stored value neither changes nor stands in the way.
    return equal(values[name], initial[name]) ? stored[name] : parseSetting(name, values, parser);
  }) as GroupSettings;
}

/** Where the form shows a finding. Schema-driven forms place theirs themselves. */
export function formPathOf({ field, path = [] }: FormPlace): Path | undefined {
  if (field === 'autoscaling') return [field, path[0] ?? 'min'];
  if (field === 'capacity') return [field, 'cpus'];
  if (field === 'healthChecks' && typeof path[0] === 'number') return [field, ...path];
  return field ? [field] : undefined;
}

export function readForm(
  values: FormValues,
  form: Pick<GroupForm, 'values' | 'size' | 'controlPlane' | 'hostsEtcd' | 'template'>,
): FormReading {
  const parser = new FormParser();
  const before = form.values;
  const settings = parseTouched(values, before, parser);
  const asksCapacity = whoAsksCapacity(form.size, before, settings);
  const isAnswered = Object.values(values.capacity).some((text) => text.trim());
  const takesCapacity = asksCapacity === 'autoscaler' || (asksCapacity && isAnswered);
  const answers = {
    allowFewerThanTwo: values.allowFewerThanTwo,
    capacity: takesCapacity ? parseCapacity(values.capacity, parser) : undefined,
  };
  if (values.unstorable.some(Boolean))
    parser.complain(['template'], 'A field holds text that cannot be stored. Correct it first.');

  if (form.template && !equal(settings.template, before.template)) {
    const [problem] = checkTemplateSpec(form.template.ref, settings.template, form.template.schema);
    if (problem) parser.complain(['template'], problem.message);
  }
  if (values.unreadableJson) parser.complain(['unreadableJson'], values.unreadableJson);

  const unreadable = parser.problems.map(({ path }) => path[0]);
  for (const problem of editProblems({ ...form, ...answers, before, after: settings })) {
    if (!unreadable.includes(problem.field))
      parser.complain(formPathOf(problem) ?? [], describeSettingProblem(problem));
  }
  return {
    settings,
    changed: changedSettings(before, settings),
    answers,
    asksCapacity,
    problems: parser.problems,
  };
}
