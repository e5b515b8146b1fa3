/** Keeps the autoscaler's picture of a group's nodes true, so that it can scale the group up from zero. */
import { dequal as equal } from 'dequal';
import { omit, pickBy } from 'es-toolkit';
import type { Fields } from '@/lib/base/path';
import {
  annotatedCapacity,
  capacitySchema,
  hasCapacityAnnotations,
  writeCapacity,
  writeNodeTraits,
  type Capacity,
} from '@/lib/capi/capacity';
import type { Editor } from '@/lib/capi/settings/setting';
import { SETTINGS, type GroupSettings } from '@/lib/capi/settings/values';
import type { KubeObject } from '@/lib/kube/object';
import { summariseTemplate } from '@/lib/providers';
import { hasSameSize, MEASURES, type Measure } from '@/lib/providers/sizing';
import { changedSettings } from './rules';

/** What is known of a group's size before an edit. */
export interface SizeFacts {
  /** Whether the group has capacity annotations, and the size that they give. */
  annotated: boolean;
  capacity?: Capacity;
  template?: KubeObject;
}

export function sizeFactsOf(group: Editor['group'], template: KubeObject | undefined): SizeFacts {
  return { annotated: hasCapacityAnnotations(group), capacity: annotatedCapacity(group), template };
}

export function needsCapacity(facts: SizeFacts, before: GroupSettings, after: GroupSettings): boolean {
  const wanted = facts.annotated || after.autoscaling?.min === 0;
  return wanted && changedSettings(before, after).some((name) => SETTINGS[name].shapesNode);
}

function withSpec(template: KubeObject, spec: Fields): KubeObject {
  return { ...template, status: undefined, spec: { template: { spec } } };
}

/** The measures that may differ between the machines of two sets of settings. */
export function resizedMeasures(
  { template }: SizeFacts,
  before: GroupSettings,
  after: GroupSettings,
): Measure[] {
  if (!equal(before.variables, after.variables)) return [...MEASURES];
  return MEASURES.filter(
    (measure) =>
      template &&
      !hasSameSize(withSpec(template, before.template), withSpec(template, after.template), measure),
  );
}

/** Whether the edit may give the machines a size that their template does not state. */
export function leavesSizeUnknown(facts: SizeFacts, before: GroupSettings, after: GroupSettings): boolean {
  const stated = facts.template && summariseTemplate(withSpec(facts.template, after.template));
  return resizedMeasures(facts, before, after).some((measure) => measure !== 'gpus' && !stated?.[measure]);
}

/** The size of a machine after the edit, or `undefined` when the form has to ask. */
export function knownCapacity(
  facts: SizeFacts,
  before: GroupSettings,
  after: GroupSettings,
): Capacity | undefined {
  const { capacity, template } = facts;
  if (!equal(before.variables, after.variables)) return undefined;
  if (!template) return capacity;
  const next = summariseTemplate(withSpec(template, after.template));
  const resized = resizedMeasures(facts, before, after);
  // The old template's status and annotations describe the old size only.
  const kept = omit({ ...summariseTemplate(template), ...capacity }, resized);
  const size = resized.length > 0 ? { ...kept, ...pickBy(next, Boolean) } : kept;
  return capacitySchema.safeParse({ ...size, diskBytes: next.diskBytes }).data;
}

export function keepCapacityTrue(
  editor: Editor,
  facts: SizeFacts,
  before: GroupSettings,
  after: GroupSettings,
  answer?: Capacity,
): void {
  const capacity = knownCapacity(facts, before, after) ?? answer;
  if (!capacity) {
    editor.refuse({ code: 'capacity-unknown' });
    return;
  }
  writeCapacity(editor, capacity);
  writeNodeTraits(editor, before, after);
}
