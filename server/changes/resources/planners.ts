import { dequal as equal } from 'dequal';
import { compact, partition } from 'es-toolkit';
import { findObject, isKind } from '@/lib/capi/api';
import { BUDGET } from '@/lib/kube/budgets';
import { blocker, warning } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import { describeConflicts, describeEdit, fieldOf } from '@/lib/features/resources/describe';
import { documentOf, readDocument } from '@/lib/features/resources/document';
import { applyManifest, mergeEdit, type Edit } from '@/lib/features/resources/revise';
import type { RESOURCE_CHANGES } from '@/lib/features/resources/schemas';
import { partialWarnings } from '@/lib/features/resources/pruning';
import { isNeverPruned } from '@/lib/kube/gitops';
import { isSameObject, refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { RequestError } from '@/lib/kube/listing';
import type { PlanContext, PlannersFor } from '@/server/changes/planner';
import { clientFor } from '@/server/changes/send';
import { planEdits } from './plan';
import { readCustomObject } from '@/server/readers/resources';
import { schemaOf } from '@/server/readers/snapshot';

function objectIn(text: string, opened?: KubeObject): KubeObject {
  const read = readDocument(text, opened);
  if ('problem' in read) throw new RequestError(`Line ${read.problem.line}: ${read.problem.message}`);
  return read.object;
}

/** Budgets belong to the workload cluster, so they take none of the guards of Cluster API's objects. */
async function addBudget(
  { plan, summary }: Proposal,
  manifest: KubeObject,
  context: PlanContext,
): Promise<void> {
  const ref = { ...refOf(manifest), namespace: manifest.metadata.namespace ?? 'default' };
  const edit = applyManifest(manifest, await clientFor(context, { on: 'workload' }).get(ref));
  if (equal(edit.before, edit.after)) return;
  plan.writes.push({
    ...edit,
    on: 'workload',
    commits: true,
    origins: [{ path: [], field: fieldOf(manifest) }],
  });
  summary.fields.push(...describeEdit(edit, { named: true }));
}

export const RESOURCE_PLANNERS: PlannersFor<typeof RESOURCE_CHANGES> = {
  async 'edit-resource'(change, context) {
    const current = await readCustomObject(context.session, change.object);
    const opened = objectIn(change.from);
    const edited = objectIn(change.to, opened);
    const subjects = [objectSubject(opened)];
    const asked = action('edit-resource', subjects, {});
    if (!current) return { proposal: propose(asked, [blocker('gone/resource', subjects, {})]) };
    if (
      !sameObject(refOf(current), refOf(opened)) ||
      current.metadata.uid !== opened.metadata.uid ||
      current.apiVersion !== opened.apiVersion
    )
      return { proposal: propose(asked, [blocker('gone/replaced-resource', subjects, {})]) };

    const proposal = propose(asked);
    const { plan } = proposal;
    const { after, conflicts } = mergeEdit(opened, edited, current);
    if (conflicts.length > 0) {
      plan.conflicts = describeConflicts(conflicts);
      const override = { ...change, from: documentOf(current), to: documentOf(after) };
      return { proposal: { ...proposal, alternatives: { override, options: [] } } };
    }
    if (edited.status && !equal(edited.status, opened.status))
      plan.findings.push(warning('status', subjects, {}));
    const planned = await planEdits(proposal, [{ before: current, after }], context);
    return isBlocked(plan) ? { proposal: { ...proposal, plan: { ...plan, writes: [] } } } : planned;
  },

  async 'preview-manifests'(change, context) {
    const { session } = context;
    // kubectl keeps the record of the last manifest, so writing one is left to it.
    if (session.caller.kind !== 'command-line')
      throw new RequestError('Only nodedeck preview takes manifests.');
    const { manifests, earlier = [] } = change;
    const dropped = earlier.filter((old) => !manifests.some((manifest) => isSameObject(manifest, old)));
    const proposal = propose(action('preview-manifests', [...manifests, ...dropped].map(objectSubject), {}));
    const edits: Edit[] = [];
    const [budgets, custom] = partition(manifests, (manifest) => isKind(manifest, BUDGET));
    for (const manifest of custom) {
      const ref = refOf(manifest);
      const served = await session.fleet.management.api.discovery.resolve(ref);
      if (served?.version === ref.version) {
        const current = await readCustomObject(session, ref);
        edits.push(applyManifest(manifest, current, findObject(earlier, ref)));
        if (current) proposal.plan.findings.push(...partialWarnings(manifest, await schemaOf(session, ref)));
      } else {
        const params = { apiVersion: manifest.apiVersion, servedVersion: served?.version };
        const place = { field: fieldOf(manifest), path: ['apiVersion'] };
        proposal.plan.findings.push(blocker('not-served', [objectSubject(manifest)], params, place));
      }
    }
    const live = await Promise.all(dropped.map((object) => readCustomObject(session, refOf(object))));
    const planned = await planEdits(
      proposal,
      edits,
      context,
      compact(live).filter((object) => !isNeverPruned(object)),
    );
    for (const budget of budgets) await addBudget(proposal, budget, context);
    return planned;
  },
};
