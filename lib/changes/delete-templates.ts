import { describeUsers, usersOf, type Referrer } from '@/lib/capi/template-use';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { count, nameList } from '@/lib/text';
import { emptyPlan, type Plan } from './plan';

/** Everything that could refer to a template, or the reason why that is not known. */
export type TemplateUse = { referrers: Referrer[] } | { unknown: string };

/** `templates` are those of the change that still exist. */
export function planDeleteTemplates(templates: KubeObject[], use: TemplateUse): Plan {
  const subject = count(templates.length, 'template');
  const plan = emptyPlan(`Delete ${subject}`, `Deleted ${subject}`);
  if ('unknown' in use) {
    plan.blockers.push({
      kind: 'use-unknown',
      message: `Cannot tell whether the templates are in use. ${use.unknown}`,
    });
    return plan;
  }
  for (const template of templates) {
    const ref = refOf(template);
    const users = describeUsers(ref, usersOf(ref, use.referrers));
    if (users.length > 0)
      plan.blockers.push({ kind: 'in-use', message: `${ref.name} is in use by ${nameList(users)}.` });
    plan.fields.push({ label: ref.name, before: ref.kind, after: 'deleted' });
    plan.writes.push({ on: 'management', before: template, origins: [], commits: true });
  }
  return plan;
}
