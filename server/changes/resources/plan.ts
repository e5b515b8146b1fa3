/** From edited objects to a guarded plan. The editor and `nodedeck preview` share it. */
import { dequal as equal } from 'dequal';
import { uniq } from 'es-toolkit';
import { CLUSTER_CLASS, findObject, isKind, MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { claimOf, clustersOf, isClusterApi } from '@/lib/capi/ownership';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Referrer } from '@/lib/capi/template-use';
import type { ClusterTraits } from '@/lib/features/groups/consequences';
import { quorumBlockers } from '@/lib/features/nodes/quorum';
import { blocker, warning } from '@/lib/plan/finding';
import type { Plan } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import { orderedWrites, targetOf, type Write } from '@/lib/plan/write';
import { describeEdit, fieldOf } from '@/lib/features/resources/describe';
import { newSchemaProblems } from '@/lib/features/resources/document';
import { guardGroups } from '@/lib/features/resources/group-guards';
import { groupPairs, settingsOf, type GroupPair } from '@/lib/features/resources/group-pairs';
import { guardObject, marksForRepair } from '@/lib/features/resources/object-guards';
import { settle, settleBySchema, type Edit } from '@/lib/features/resources/revise';
import { clusterKey, isLocal } from '@/lib/kube/cluster-ref';
import { objectsAfter } from '@/lib/foresight/machines/machines';
import { prunedFinding } from '@/lib/features/resources/pruning';
import { refOf, type KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import type { PlanContext, Planned } from '@/server/changes/planner';
import { clustersAround, snapshotAround } from '@/server/readers/resources';
import { clientFor, send } from '@/server/changes/send';
import { schemaOf } from '@/server/readers/snapshot';
import { autoscalerRuns, managesItself } from '@/server/readers/cluster-traits';
import { readTemplateUse } from '@/server/readers/template-use';
import { checkClassUsers } from './class-users';

const changes = ({ before, after }: Edit): boolean => !equal(before, after);

function toWrites(edits: Edit[]): Write[] {
  const revisions = edits.map((edit) => ({ ...edit, origins: [{ path: [], field: fieldOf(edit.after) }] }));
  return orderedWrites(revisions, (object) => edits.some(({ before, after }) => before && after === object));
}

/** The edit with the API server's defaults. Where it gives none, the schema still finds what it can. */
async function settled(plan: Plan, edit: Edit, context: PlanContext): Promise<Edit> {
  const { session } = context;
  const [write] = toWrites([edit]);
  try {
    const answer =
      write && !session.settings.readOnly && (await send(clientFor(context, write), write, true)).object;
    if (answer) return settle(edit, answer);
  } catch (error) {
    // The review's own dry run reports it.
    if (!isKubeError(error)) throw error;
  }
  const { before, after } = edit;
  const schema = await schemaOf(session, refOf(after));
  // A webhook may fill in what is required.
  const problems = (schema ? newSchemaProblems(schema, before, after) : []).filter(
    ({ code }) => code !== 'required',
  );
  for (const { path, message: problem } of problems)
    plan.findings.push(
      blocker('invalid/schema', [objectSubject(after)], { path, problem }, { field: fieldOf(after), path }),
    );
  return settleBySchema(edit, schema);
}

/** A group's guards run against its own cluster, so another cluster's page is no way around them. */
async function checkClusters(plan: Plan, edits: Edit[], { session, cluster }: PlanContext): Promise<void> {
  const clusters = await clustersAround(
    session,
    edits.map(({ after }) => after),
  );
  for (const { before, after } of edits) {
    const claim = claimOf(after);
    const owners = [claim, ...(before ? [claimOf(before)] : [])].flatMap((each) =>
      clustersOf(each, clusters),
    );
    const others = uniq(owners.map(clusterKey)).filter((key) => key !== clusterKey(cluster));
    const subjects = [objectSubject(after)];
    if (owners.length === 0 && claim.cluster)
      plan.findings.push(
        warning('cluster-missing', subjects, { cluster: `${claim.namespace}/${claim.cluster}` }),
      );
    if (others.length === 0) continue;
    const isOursToo = owners.some((owner) => clusterKey(owner) === clusterKey(cluster));
    plan.findings.push(
      isOursToo
        ? warning('shared/object', subjects, { clusters: others })
        : blocker('other-cluster', subjects, { clusters: others }),
    );
  }
}

async function referrersOf(session: Session, before: KubeObject | undefined): Promise<Referrer[]> {
  const namespace =
    before?.kind.endsWith('Template') && isClusterApi(refOf(before)) && before.metadata.namespace;
  const use = namespace ? await readTemplateUse(session, namespace) : undefined;
  return use && 'referrers' in use ? use.referrers : [];
}

/** Each look is slow, so it is taken only for an edit that needs it. */
async function readClusterTraits(
  session: Session,
  snapshot: ClusterSnapshot,
  pairs: GroupPair[],
): Promise<ClusterTraits> {
  const edits = pairs.flatMap(({ old, next }) =>
    next ? { ...settingsOf(old, next), role: next.group.role } : [],
  );
  const autoscales = edits.some(
    ({ before, after }) => after.autoscaling && !equal(before.autoscaling, after.autoscaling),
  );
  const shrinks = edits.some(
    ({ before, after, role }) => role === 'control-plane' && (after.replicas ?? 0) < (before.replicas ?? 0),
  );
  return {
    autoscalerRuns: autoscales ? await autoscalerRuns(session, snapshot.ref) : undefined,
    managesItself: shrinks ? await managesItself(session, snapshot) : undefined,
  };
}

/** Fills `proposal`. It keeps its writes despite blockers, since nothing stops a file from being applied anyway. */
export async function planEdits(
  proposal: Proposal,
  drafts: Edit[],
  context: PlanContext,
  pruned: KubeObject[] = [],
): Promise<Planned> {
  const { plan, summary } = proposal;
  const { session, cluster } = context;
  const edits: Edit[] = [];
  for (const draft of drafts.filter(changes)) {
    const edit = await settled(plan, draft, context);
    if (changes(edit)) edits.push(edit);
  }
  plan.writes = [
    ...toWrites(edits),
    ...orderedWrites(
      pruned.map((before) => ({ before, origins: [] })),
      () => false,
    ),
  ];
  summary.fields = edits.flatMap((edit) => describeEdit(edit, { named: drafts.length > 1 }));
  await checkClusters(
    plan,
    edits.filter(({ after }) => !isKind(after, CLUSTER_CLASS)),
    context,
  );
  await checkClassUsers(proposal, context);
  for (const edit of edits) guardObject(proposal, edit, await referrersOf(session, edit.before));
  // A group that goes too takes its MachineSets with it.
  const stays = (referrer: Referrer): boolean =>
    !findObject(pruned, referrer) &&
    !findObject(pruned, {
      ...MACHINE_DEPLOYMENT,
      namespace: referrer.namespace,
      name: referrer.parent ?? '',
    });
  for (const object of pruned)
    plan.findings.push(prunedFinding(object, (await referrersOf(session, object)).filter(stays)));
  if (isLocal(cluster) || !plan.writes.some((write) => isClusterApi(refOf(targetOf(write)))))
    return { proposal };

  const snapshot = await snapshotAround(session, cluster, plan.writes);
  const pairs = groupPairs(snapshot, objectsAfter(snapshot.objects, plan.writes));
  guardGroups(proposal, pairs, snapshot, await readClusterTraits(session, snapshot, pairs));
  const marked = edits.filter(marksForRepair).map(({ after }) => after.metadata.name);
  plan.findings.push(...quorumBlockers(snapshot, marked));
  return { proposal, snapshot };
}
