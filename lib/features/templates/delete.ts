import { shownUsersOf, type Referrer } from '@/lib/capi/template-use';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { blocker } from '@/lib/plan/finding';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';

/** Everything that could refer to a template, or the API server's reason why that is not known. */
export type TemplateUse = { referrers: Referrer[] } | { unknown: string };

/** `templates` are those of the change that still exist. */
export function planDeleteTemplates(templates: KubeObject[], use: TemplateUse): Proposal {
  const subjects = templates.map(objectSubject);
  const asked = action('delete-templates', subjects, {});
  if ('unknown' in use)
    return propose(asked, [blocker('use-unknown/templates', subjects, { message: use.unknown })]);

  const proposal = propose(asked);
  const { plan, summary } = proposal;
  for (const template of templates) {
    const ref = refOf(template);
    const users = shownUsersOf(ref, use.referrers);
    if (users.length > 0)
      plan.findings.push(blocker('in-use/template', [objectSubject(template)], { users }));
    summary.fields.push({ label: ref.name, before: ref.kind, after: 'deleted' });
    plan.writes.push({ on: 'management', before: template, origins: [], commits: true });
  }
  return proposal;
}
