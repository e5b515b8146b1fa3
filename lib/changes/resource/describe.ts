import { differences } from '@/lib/changes/merge';
import type { FieldChange } from '@/lib/changes/plan';
import type { KubeObject } from '@/lib/kube/object';
import { formatPath } from '@/lib/kube/path';
import { count } from '@/lib/text';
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

export function valueText(value: unknown): string {
  if (value === undefined || value === null) return 'not set';
  const text = typeof value === 'string' && /^[^\n]+$/.test(value) ? value : JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

export function describeEdit({ before, after }: Edit, { named }: { named: boolean }): FieldChange[] {
  if (!before) return [{ label: nameOf(after), before: '', after: 'created' }];
  const changes = differences(before, after);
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
