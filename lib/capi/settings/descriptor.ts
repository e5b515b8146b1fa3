/** All that there is to say about one setting of a group. The forms, reviews and planners take it from here. */
import type { z } from 'zod';
import type { Path } from '@/lib/base/path';
import type { GroupKind } from '@/lib/kube/object';
import type { CheckResult, SettingEdit } from './checks/problem';
import type { FormField } from './form/fields';
import type { Scope, Setting } from './setting';

/** When a value of `default` would not mean the same in the group that inherits it. */
export interface InheritanceLimits {
  needsSameProvider?: boolean;
  /** Is given the keys of an entry inside the value, or none for a value that has no entries. */
  needsSameOs?: (keys: string[]) => boolean;
  /** A template that cannot be read must not pass for an empty one, whose emptiness would be handed down. */
  isReadable?: (scope: Scope) => boolean;
}

export interface ShownChange {
  before: string;
  after: string;
}

/**
 * `Input` is what the form holds for the setting, and `Others` are the other settings that its check reads.
 * `Setting` adds where it is read and written, and why a group cannot have it.
 */
export interface SettingDescriptor<Value, Input = unknown, Others = unknown> extends Setting<Value> {
  label: string;
  /** Stands below a one-line field. */
  help?: string;
  /** The shape only. What is stored may break the rules, and must still open. */
  schema: z.ZodType<Value>;
  /** The value of a group in which nothing is set. Where it is `{}`, a review has a row for each entry. */
  empty: Value;
  /** What holds where the value is `null`. */
  default?: Value;
  /** Whether groups take it over from `default`. */
  inherited: boolean | InheritanceLimits;
  field: FormField<Value, Input>;
  /** Judges an edited value. The form runs it for quick feedback, and the server runs it again. */
  check?: (edit: SettingEdit<Value, Others>) => CheckResult;
  /** The value in a review. Without this it is shown as it is. */
  show?: (value: Value) => string;
  /** The rows of a review, where one with the old and the new value would not do. */
  showChange?: (before: Value, after: Value) => ShownChange[];
  /** The row of one entry, where its path and its value as it is would not do. */
  showEntry?: (templateKind: GroupKind, path: Path, value: unknown) => { label: string; text: string };
  /** A change to it outdates the annotations from which the autoscaler imagines a new node. */
  shapesNode?: boolean;
  /** A topology's entry can hold it safely even while the ClusterClass cannot be read. */
  worksWithoutClass?: boolean;
}

/** Lets the compiler work out the setting's types, from which `GroupSettings` and the form's values derive. */
export function defineSetting<Value, Input, Others = unknown, Default extends Value | undefined = undefined>(
  descriptor: { schema: z.ZodType<Value>; default?: Default } & SettingDescriptor<
    NoInfer<Value>,
    Input,
    Others
  >,
): SettingDescriptor<Value, Input, Others> & { default: NoInfer<Default> } {
  return { ...descriptor, default: descriptor.default as Default };
}
