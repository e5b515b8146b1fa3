import { differences } from '@/lib/base/differences';
import { type Merged } from '@/lib/plan/merge';
import type { Conflict } from '@/lib/plan/plan';
import type { FieldChange } from '@/lib/plan/proposal';
import type { KubeObject } from '@/lib/kube/object';
import { formatPath } from '@/lib/base/path';
import { count } from '@/lib/base/text';
import type { Edit } from './revise';

/** The diff has the rest. */
const LONGEST_VALUE = 200;
const MOST_FIELDS = 30;

export function nameOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.name}`;
}

/** Stands in a finding's `field`, to tell which object its `path` is in. */
export function fieldOf({ kind, metadata }: KubeObject): string {
  return [kind, metadata.namespace, metadata.name].filter(Boolean).join('/');
}

function valueText(value: unknown): string {
  if (value === undefined || value === null) return 'not set';
  const text = typeof value === 'string' && /^[^\n]+$/.test(value) ? value : JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

export function describeConflicts(conflicts: Merged<unknown>['conflicts']): Conflict[] {
  return conflicts.map(({ path, opened, theirs, mine }) => ({
    label: formatPath(path),
    opened: valueText(opened),
    theirs: valueText(theirs),
    mine: valueText(mine),
  }));
}

export function describeEdit({ before, after }: Edit, { named }: { named: boolean }): FieldChange[] {
  if (!before) return [{ label: nameOf(after), before: '', after: 'created' }];
  // A null in a manifest, such as kubectl's `creationTimestamp: null`, is the same as no field.
  const changes = differences(before, after).filter(
    (change) => (change.before ?? change.after ?? null) !== null,
  );
  const fields = changes.slice(0, MOST_FIELDS).map((change) => ({
    label: (named ? `${nameOf(after)}, ` : '') + formatPath(change.path),
    before: valueText(change.before),
    after: valueText(change.after),
  }));
  const hidden = changes.length - fields.length;
  return hidden > 0
    ? [...fields, { label: count(hidden, 'more field'), before: '', after: 'in the diff' }]
    : fields;
}
