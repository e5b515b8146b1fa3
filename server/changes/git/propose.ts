/** Delivers a reviewed change to Git in place of the cluster. */
import { hash } from 'node:crypto';
import { Mutex } from 'es-toolkit';
import { proposeRequestSchema, type ApplyRequest } from '@/lib/api/changes';
import type { ProposeResult } from '@/lib/api/git';
import { applyObstacle } from '@/lib/api/review';
import { reviewMarkdown } from '@/lib/api/review-markdown';
import { describeReview } from '@/lib/api/review-wording';
import { cleanInput } from '@/lib/base/text';
import { outcomeOf } from '@/lib/features/git/record';
import { repositoryKey, requestUrl } from '@/lib/features/git/repository';
import { isTouched } from '@/lib/features/operations/occupied';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { RequestError } from '@/lib/kube/listing';
import { isCoveredBy } from '@/lib/plan/digest';
import { READ_ONLY } from '@/lib/plan/wording';
import { requireConsents } from '@/server/changes/apply';
import { reviewIn } from '@/server/changes/preview';
import type { Session } from '@/server/fleet/session';
import { errorMessage } from '@/server/kube/error';
import { log } from '@/server/log';
import { metrics } from '@/server/metrics';
import { callerName } from '@/server/readers/caller-name';
import { storeProposal } from '@/server/readers/git/proposals';
import { openPullRequest } from './pull-request';
import { asImpossible, describeGitPlan, planInGit } from './review';

/** Two reviews of one change name their new templates differently, so side by side they would make two branches. */
const opening = new Mutex();

/** Without `filesDigest`, as for an operation's step, it takes the files as they are. */
export async function propose(
  session: Session,
  request: ApplyRequest,
  filesDigest?: string,
): Promise<ProposeResult> {
  if (session.settings.readOnly) throw new RequestError(READ_ONLY);
  const { cluster, change, id } = request;
  const context = { session, cluster, changeId: id };
  const { data, assessment } = await reviewIn({ ...context, goesToGit: true }, change);
  const review = describeReview(data);
  if (applyObstacle(review) ?? !isCoveredBy(data.digest, request.digest))
    return { status: 'reviewed', review: describeReview((await reviewIn(context, change)).data) };
  requireConsents(data.consents, request);
  const plan = await planInGit(context, assessment.plan.writes, assessment.snapshot).catch(asImpossible);
  if ('status' in plan) return { status: 'moved', git: plan };
  const git = describeGitPlan(plan);
  if ((filesDigest ?? git.digest) !== git.digest) return { status: 'moved', git };

  const [by, reason] = [await callerName(session), cleanInput(request.reason ?? '') || undefined];
  const title = `${review.title} in ${clusterKey(cluster)}`;
  const body = reviewMarkdown(review, {
    title,
    proposal: { by, reason },
    notes: git.findings.map(({ message }) => message),
  });
  const branchStem = `nodedeck/${cluster.name.replaceAll('.', '-')}-${hash('sha256', JSON.stringify([cluster, change])).slice(0, 10)}`;
  await opening.acquire();
  const { number, isNew } = await openPullRequest(plan, { branchStem, title, body }).finally(() =>
    opening.release(),
  );

  const repository = repositoryKey(plan.repository.url);
  if (isNew) metrics.proposals.inc();
  log.info(
    {
      user: by,
      via: session.caller.kind,
      id,
      cluster: clusterKey(cluster),
      type: change.type,
      reason,
      repository,
      number,
      isNew,
      files: plan.edits.map(({ path }) => path),
    },
    'change proposed',
  );
  const groups = assessment.transition.groupChanges
    .filter((each) => isTouched(each, plan.writes))
    .map(({ name }) => name);
  const record = {
    change: id,
    cluster,
    groups,
    title: review.title,
    by,
    at: new Date().toISOString(),
    repository,
    number,
    outcomes: plan.writes.map(outcomeOf),
  };
  const warnings = await storeProposal(session, record).then(
    () => [],
    (error: unknown) => [
      `Nodedeck cannot follow it, because its record could not be written: ${errorMessage(error)}`,
    ],
  );
  return { status: 'proposed', number, url: requestUrl(plan.repository, number), isNew, warnings };
}

export function proposeChange(session: Session, input: unknown): Promise<ProposeResult> {
  const request = proposeRequestSchema.parse(input);
  return propose(session, request, request.filesDigest);
}
