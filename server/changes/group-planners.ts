import { planDeleteTemplates } from '@/lib/changes/delete-templates';
import { planConfigureGroup } from '@/lib/changes/group/configure';
import { planCreateGroup } from '@/lib/changes/group/create';
import { belongsToGroup, isGone, planDeleteGroup } from '@/lib/changes/group/delete';
import type { GROUP_CHANGES } from '@/lib/changes/group/schemas';
import { revisionWarnings } from '@/server/history/warnings';
import { planRemainder } from './deletion-remainder';
import type { PlannersFor } from './planner';
import { withProviderTemplate } from './provider-template';
import { readSnapshot, withObjects } from './snapshot';
import { autoscalerRuns, managesItself } from './surroundings';
import { machineTemplateKinds } from './template-kinds';
import { readTemplateUse } from './template-use';

export const GROUP_PLANNERS: PlannersFor<typeof GROUP_CHANGES> = {
  async 'configure-group'(change, { session, cluster, changeId }) {
    // The slow look comes first, to keep the time between the fresh read and the write short.
    const runs = change.to.autoscaling ? await autoscalerRuns(session, cluster) : undefined;
    const snapshot = await readSnapshot(session, cluster, change.group);
    const shrinks = (change.to.replicas ?? Infinity) < (change.from.replicas ?? 0);
    const surroundings = {
      autoscalerRuns: runs,
      managesItself: shrinks ? await managesItself(session, snapshot) : undefined,
    };
    return { snapshot, plan: planConfigureGroup(change, { changeId, snapshot, surroundings }) };
  },

  async 'create-group'(change, { session, cluster, changeId }) {
    const surroundings = {
      autoscalerRuns: change.settings.autoscaling ? await autoscalerRuns(session, cluster) : undefined,
    };
    const input = await withProviderTemplate(
      session,
      await readSnapshot(session, cluster),
      change.origin.provider,
    );
    return { snapshot: input.snapshot, plan: planCreateGroup(change, { ...input, changeId, surroundings }) };
  },

  async 'delete-group'(change, context) {
    const { session, cluster } = context;
    const [current, use] = await Promise.all([
      readSnapshot(session, cluster, change.group),
      readTemplateUse(session, cluster.namespace),
    ]);
    if (isGone(change, current)) return planRemainder(change, current, use, context);
    const own =
      'referrers' in use
        ? use.referrers.filter((referrer) => belongsToGroup(referrer, change.group.name, cluster.namespace))
        : [];
    const snapshot = await withObjects(
      session,
      current,
      own.flatMap(({ templates }) => templates),
    );
    const plan = planDeleteGroup(change, snapshot, use);
    plan.warnings.push(...(await revisionWarnings(session, plan.writes)));
    return { snapshot, plan };
  },

  async 'delete-templates'(change, { session, cluster }) {
    const { namespace } = cluster;
    const kinds = await machineTemplateKinds(session);
    const refs = change.templates.flatMap(({ kind, name }) =>
      kinds.filter((each) => each.kind === kind).map((each) => ({ ...each, name, namespace })),
    );
    const { objects } = await withObjects(session, await readSnapshot(session, cluster), refs);
    const templates = objects.filter(({ kind, metadata }) =>
      refs.some((ref) => ref.kind === kind && ref.name === metadata.name),
    );
    const plan = planDeleteTemplates(templates, await readTemplateUse(session, namespace));
    plan.warnings.push(...(await revisionWarnings(session, plan.writes)));
    return { plan };
  },
};
