import { dequal as equal } from 'dequal';
import { emptyPlan, refusedPlan } from '@/lib/changes/plan';
import { fieldOf, nameOf } from '@/lib/changes/resource/describe';
import { documentOf, readDocument } from '@/lib/changes/resource/document';
import { applyManifest, mergeEdit, type Edit } from '@/lib/changes/resource/revise';
import type { RESOURCE_CHANGES } from '@/lib/changes/resource/schemas';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { RequestError } from '@/lib/listing';
import { count } from '@/lib/text';
import type { PlannersFor } from './planner';
import { planEdits } from './resource-plan';
import { readCustomObject } from './resource-reads';

function objectIn(text: string, opened?: KubeObject): KubeObject {
  const read = readDocument(text, opened);
  if ('problem' in read) throw new RequestError(`Line ${read.problem.line}: ${read.problem.message}`);
  return read.object;
}

export const RESOURCE_PLANNERS: PlannersFor<typeof RESOURCE_CHANGES> = {
  async 'edit-resource'(change, context) {
    const opened = objectIn(change.from);
    const edited = objectIn(change.to, opened);
    const plan = emptyPlan(`Edit ${nameOf(opened)}`, `Saved ${nameOf(opened)}`);
    const current = await readCustomObject(context.session, refOf(opened));
    if (
      !current ||
      current.metadata.uid !== opened.metadata.uid ||
      current.apiVersion !== opened.apiVersion
    ) {
      const fate = current
        ? 'was replaced since you opened it. Copy your edits, and open it again'
        : 'does not exist any more';
      return { plan: refusedPlan(plan.title, { kind: 'gone', message: `${nameOf(opened)} ${fate}.` }) };
    }

    const { after, conflicts } = mergeEdit(opened, edited, current);
    if (conflicts.length > 0) {
      const override = { ...change, from: documentOf(current), to: documentOf(after) };
      return { plan: { ...plan, conflicts, override } };
    }
    if (edited.status && !equal(edited.status, opened.status))
      plan.warnings.push({
        kind: 'status',
        message: 'Controllers write the status, so your edits to it are left out.',
      });
    const planned = await planEdits(plan, [{ before: current, after }], context);
    return plan.blockers.length > 0 ? { plan: { ...plan, writes: [] } } : planned;
  },

  async 'preview-manifests'(change, context) {
    const { session } = context;
    // kubectl keeps the record of the last manifest, so writing one is left to it.
    if (session.caller.kind !== 'command-line')
      throw new RequestError('Only nodedeck preview takes manifests.');
    const { manifests } = change;
    const [only] = manifests.length === 1 ? manifests : [];
    const plan = emptyPlan(`Apply ${only ? nameOf(only) : count(manifests.length, 'object')}`, '');
    const edits: Edit[] = [];
    for (const manifest of manifests) {
      const ref = refOf(manifest);
      const served = await session.fleet.management.api.discovery.resolve(ref);
      if (served?.version === ref.version)
        edits.push(applyManifest(manifest, await readCustomObject(session, ref)));
      else {
        const cure = served ? `It has ${served.version}.` : 'Check the spelling, or install its CRD.';
        const message = `${nameOf(manifest)}: the cluster does not serve this kind in ${manifest.apiVersion}. ${cure}`;
        plan.blockers.push({ kind: 'not-served', field: fieldOf(manifest), path: ['apiVersion'], message });
      }
    }
    return planEdits(plan, edits, context);
  },
};
