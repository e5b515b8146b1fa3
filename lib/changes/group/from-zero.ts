/** Keeps the autoscaler's picture of a group's nodes true, so that it can scale the group up from zero. */
import { dequal as equal } from 'dequal';
import {
  annotatedCapacity,
  capacitySchema,
  hasCapacityAnnotations,
  writeCapacity,
  writeNodeTraits,
  type Capacity,
} from '@/lib/capi/capacity';
import type { Editor } from '@/lib/capi/settings/setting';
import type { GroupSettings, SettingName } from '@/lib/capi/settings/values';
import type { KubeObject } from '@/lib/kube/object';
import { summariseTemplate } from '@/lib/providers';
import { changedSettings } from './rules';

const SHAPES_A_NODE: SettingName[] = [
  'autoscaling',
  'template',
  'variables',
  'roles',
  'nodeLabels',
  'taints',
  'joinTaints',
  'os',
];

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
  return wanted && changedSettings(before, after).some((name) => SHAPES_A_NODE.includes(name));
}

/** The size of a machine after the edit, or `undefined` when the form has to ask. */
export function knownCapacity(
  { capacity, template }: SizeFacts,
  before: GroupSettings,
  after: GroupSettings,
): Capacity | undefined {
  if (!template || !equal(before.variables, after.variables))
    return equal(before.variables, after.variables) ? capacity : undefined;
  const summarise = (spec: unknown): ReturnType<typeof summariseTemplate> =>
    summariseTemplate({ ...template, status: undefined, spec: { template: { spec } } });
  const [old, next] = [summarise(before.template), summarise(after.template)];
  const resized = (['sizeName', 'cpus', 'memoryBytes', 'gpus'] as const).some(
    (key) => old[key] !== next[key],
  );
  // The old template's status and annotations describe the old size only.
  const size = resized ? next : { ...summariseTemplate(template), ...capacity, diskBytes: next.diskBytes };
  return capacitySchema.safeParse(size).data;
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
    editor.refuse(
      'To scale up from zero the autoscaler needs the CPU and memory of a machine, and the template does not say. Give both.',
    );
    return;
  }
  writeCapacity(editor, capacity);
  writeNodeTraits(editor, before, after);
}
