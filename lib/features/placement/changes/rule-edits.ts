/** An edit of one level's rule, part by part. */
import { dequal as equal } from 'dequal';
import type { Conflict } from '@/lib/plan/plan';
import type { FieldChange } from '@/lib/plan/proposal';
import { formatPreference, formatRequired, formatToleration } from '@/lib/features/placement/describe';
import type { Rule } from '@/lib/features/placement/rule';
import { skippingDaemonSets } from '@/lib/features/placement/rule';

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
  {
    part: 'skipDaemonSets',
    label: 'Leave DaemonSets out',
    format: ({ skipDaemonSets }) => (skipDaemonSets ? 'yes' : 'no'),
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
  const merged = edited.reduce((rule, { part }) => ({ ...rule, [part]: mine[part] }), theirs);
  return {
    rule: skippingDaemonSets(merged, merged.skipDaemonSets),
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
