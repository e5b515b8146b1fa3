/** An edit of one level's rule, part by part. */
import { dequal as equal } from 'dequal';
import type { Conflict, FieldChange } from '@/lib/changes/plan';
import { formatPreference, formatRequired, formatToleration } from '@/lib/placement/describe';
import type { Rule } from '@/lib/placement/rule';

const RULE_PARTS: { part: keyof Rule; label: string; format: (rule: Rule) => string }[] = [
  {
    part: 'required',
    label: 'Required terms',
    format: ({ required }) => (required.length > 0 ? formatRequired(required) : 'none'),
  },
  {
    part: 'preferred',
    label: 'Preferred terms',
    format: ({ preferred }) => preferred.map(formatPreference).join(', ') || 'none',
  },
  {
    part: 'replace',
    label: "Replace the namespace's terms",
    format: ({ replace }) => (replace ? 'yes' : 'no'),
  },
  {
    part: 'tolerations',
    label: 'Added tolerations',
    format: ({ tolerations }) => tolerations.map(formatToleration).join(', ') || 'none',
  },
];

/** `owner` is named where the review's title does not say whose rule it is. */
export function ruleFields(before: Rule, after: Rule, owner?: string): FieldChange[] {
  return RULE_PARTS.filter(({ part }) => !equal(before[part], after[part])).map(({ label, format }) => ({
    label: owner ? `${label} of ${owner}` : label,
    before: format(before),
    after: format(after),
  }));
}

/** Terms have no names, so each list is one field: two edits of the same list conflict, and others do not. */
export function mergeRules(
  opened: Rule | undefined,
  mine: Rule,
  theirs: Rule,
): { rule: Rule; conflicts: Conflict[] } {
  if (!opened) return { rule: mine, conflicts: [] };
  const edited = RULE_PARTS.filter(({ part }) => !equal(opened[part], mine[part]));
  return {
    rule: edited.reduce((rule, { part }) => ({ ...rule, [part]: mine[part] }), theirs),
    conflicts: edited
      .filter(({ part }) => !equal(theirs[part], opened[part]) && !equal(theirs[part], mine[part]))
      .map(({ label, format }) => ({
        label,
        opened: format(opened),
        theirs: format(theirs),
        mine: format(mine),
      })),
  };
}
