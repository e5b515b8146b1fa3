/** From edited objects to a guarded plan. The editor and `nodedeck preview` share it. */
import { dequal as equal } from 'dequal';
import { claimOf, clustersOf, isClusterApi } from '@/lib/capi/ownership';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Referrer } from '@/lib/capi/template-use';
import type { Surroundings } from '@/lib/changes/group/consequences';
import { quorumBlockers } from '@/lib/changes/node/quorum';
import { orderedWrites, type Plan, type Write } from '@/lib/changes/plan';
import { describeEdit, fieldOf, nameOf } from '@/lib/changes/resource/describe';
import { describeProblem, newSchemaProblems } from '@/lib/changes/resource/document';
import { guardGroups } from '@/lib/changes/resource/group-guards';
import { groupPairs, settingsOf, type GroupPair } from '@/lib/changes/resource/group-pairs';
import { guardObject, marksForRepair } from '@/lib/changes/resource/object-guards';
import { settle, type Edit } from '@/lib/changes/resource/revise';
import { clusterKey, isLocal } from '@/lib/cluster-ref';
import { objectsAfter } from '@/lib/impact/machines';
import { refOf } from '@/lib/kube/object';
import { nameList } from '@/lib/text';
import type { Session } from '@/server/auth/session';
import { isKubeError } from '@/server/kube/error';
import type { PlanContext, Planned } from './planner';
import { clustersAround, snapshotAround } from './resource-reads';
import { clientFor, send } from './send';
import { schemaOf } from './snapshot';
import { autoscalerRuns, managesItself } from './surroundings';
import { readTemplateUse } from './template-use';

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
    ({ message }) => message !== 'Required.',
  );
  for (const problem of problems) {
    const message = `${nameOf(after)}, ${describeProblem(problem)}`;
    plan.blockers.push({ kind: 'invalid', field: fieldOf(after), path: problem.path, message });
  }
  return edit;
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
    const others = [...new Set(owners.map(clusterKey))].filter((key) => key !== clusterKey(cluster));
    const add = (list: Plan['warnings'], kind: string, text: string): void =>
      void list.push({ kind, message: `${nameOf(after)} ${text}` });
    if (owners.length === 0 && claim.cluster)
      add(
        plan.warnings,
        'cluster-missing',
        `names the Cluster ${claim.namespace}/${claim.cluster}, which does not exist, so nothing acts on it.`,
      );
    if (others.length === 0) continue;
    if (owners.some((owner) => clusterKey(owner) === clusterKey(cluster)))
      add(plan.warnings, 'shared', `also concerns ${nameList(others)}, which this review does not cover.`);
    else add(plan.blockers, 'other-cluster', `is part of ${nameList(others)}. Review it there.`);
  }
}

async function referrersOf(session: Session, { before }: Edit): Promise<Referrer[]> {
  const namespace =
    before?.kind.endsWith('Template') && isClusterApi(refOf(before)) && before.metadata.namespace;
  const use = namespace ? await readTemplateUse(session, namespace) : undefined;
  return use && 'referrers' in use ? use.referrers : [];
}

/** Each look is slow, so it is taken only for an edit that needs it. */
async function surroundingsOf(
  session: Session,
  snapshot: ClusterSnapshot,
  pairs: GroupPair[],
): Promise<Surroundings> {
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

/** Fills `plan`. It keeps its writes despite blockers, since nothing stops a file from being applied anyway. */
export async function planEdits(plan: Plan, drafts: Edit[], context: PlanContext): Promise<Planned> {
  const { session, cluster } = context;
  const edits: Edit[] = [];
  for (const draft of drafts.filter(changes)) {
    const edit = await settled(plan, draft, context);
    if (changes(edit)) edits.push(edit);
  }
  plan.writes = toWrites(edits);
  plan.fields = edits.flatMap((edit) => describeEdit(edit, { named: drafts.length > 1 }));
  await checkClusters(plan, edits, context);
  for (const edit of edits) guardObject(plan, edit, await referrersOf(session, edit));
  if (isLocal(cluster) || !edits.some(({ after }) => isClusterApi(refOf(after)))) return { plan };

  const snapshot = await snapshotAround(session, cluster, plan.writes);
  const pairs = groupPairs(snapshot, objectsAfter(snapshot.objects, plan.writes));
  guardGroups(plan, pairs, snapshot, await surroundingsOf(session, snapshot, pairs));
  const marked = edits.filter(marksForRepair).map(({ after }) => after.metadata.name);
  plan.blockers.push(...quorumBlockers(snapshot, marked));
  return { plan, snapshot };
}
