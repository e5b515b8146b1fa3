import { planDeleteTemplates } from '@/lib/features/templates/delete';
import type { TEMPLATE_CHANGES } from '@/lib/features/templates/schemas';
import { revisionWarnings } from '@/server/changes/history/warnings';
import type { PlannersFor } from '@/server/changes/planner';
import { readSnapshot, withObjects } from '@/server/readers/snapshot';
import { groupTemplateKinds } from '@/server/readers/template-kinds';
import { readTemplateUse } from '@/server/readers/template-use';

export const TEMPLATE_PLANNERS: PlannersFor<typeof TEMPLATE_CHANGES> = {
  async 'delete-templates'(change, { session, cluster }) {
    const { namespace } = cluster;
    const kinds = await groupTemplateKinds(session);
    const refs = change.templates.flatMap(({ kind, name }) =>
      kinds.filter((each) => each.kind === kind).map((each) => ({ ...each, name, namespace })),
    );
    const { objects } = await withObjects(session, await readSnapshot(session, cluster), refs);
    const templates = objects.filter(({ kind, metadata }) =>
      refs.some((ref) => ref.kind === kind && ref.name === metadata.name),
    );
    const proposal = planDeleteTemplates(templates, await readTemplateUse(session, namespace));
    proposal.plan.findings.push(...(await revisionWarnings(session, proposal.plan.writes)));
    return { proposal };
  },
};
