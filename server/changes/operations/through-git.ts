/** The steps on groups that Git owns. Each opens a pull request, and goes on once its change has reached the cluster. */
import { limitAsync } from 'es-toolkit';
import type { ApplyRequest } from '@/lib/api/changes';
import type { GitReview } from '@/lib/api/git';
import { remembered } from '@/lib/base/collections';
import { repositoryFor } from '@/lib/features/git/repository';
import { halted } from '@/lib/features/operations/advance';
import type { Step } from '@/lib/features/operations/operation';
import type { ClusterFacts } from '@/lib/features/operations/planning/plan';
import type { StepChange } from '@/lib/features/operations/schemas';
import { restsOnAssumptions } from '@/lib/foresight/assumptions';
import { gitOpsOwner } from '@/lib/kube/gitops';
import { RequestError } from '@/lib/kube/listing';
import { isBlocker } from '@/lib/plan/finding';
import { propose } from '@/server/changes/git/propose';
import { asImpossible, describeGitPlan, planInGit } from '@/server/changes/git/review';
import type { PlanContext } from '@/server/changes/planner';
import { reviewIn } from '@/server/changes/preview';
import type { Session } from '@/server/fleet/session';
import { ForgeError } from '@/server/readers/git/error';
import { listProposals, stateOf, urlOf } from '@/server/readers/git/proposals';
import { readSource } from '@/server/readers/git/sources';

const PARALLEL_READS = 8;

export function withProposable(session: Session, clusters: ClusterFacts[]): Promise<ClusterFacts[]> {
  const { repositories } = session.settings;
  const read = limitAsync(readSource, PARALLEL_READS);
  return Promise.all(
    clusters.map(async (facts) => {
      const byOwner = new Map<string, Promise<boolean>>();
      const proposable: string[] = [];
      for (const { name, home } of repositories.length > 0 ? facts.groups : []) {
        const hasRepository = async (): Promise<boolean> => {
          const source = await read(session, facts.ref, 'management', home.object).catch(asImpossible);
          return 'url' in source && !!repositoryFor(repositories, source.url);
        };
        if (await remembered(byOwner, JSON.stringify(gitOpsOwner(home.object) ?? null), hasRepository))
          proposable.push(name);
      }
      return { ...facts, proposable };
    }),
  );
}

/** The review of a step. What stands in the way in Git, and what differs there, is among its findings. */
export async function reviewStep(
  context: PlanContext,
  change: StepChange,
  viaGit: boolean | undefined,
): Promise<Awaited<ReturnType<typeof reviewIn>> & { git?: GitReview }> {
  const { data, assessment } = await reviewIn({ ...context, goesToGit: viaGit }, change);
  const [{ writes }, { assumed }] = [assessment.plan, context.session];
  const isLater = assumed && writes.some((write) => restsOnAssumptions(write, assumed));
  if (!viaGit || isLater || writes.length === 0 || data.findings.some(isBlocker)) return { data, assessment };
  const git = await planInGit(context, writes, assessment.snapshot).then(describeGitPlan, asImpossible);
  const findings =
    git.status === 'ready' ? git.findings : [git.reason].filter(({ kind }) => kind !== 'git/unchanged');
  return { data: { ...data, findings: [...data.findings, ...findings] }, assessment, git };
}

export async function proposeStep(session: Session, step: Step, request: ApplyRequest): Promise<Step> {
  const pending: Step = { ...step, phase: 'pending' };
  try {
    const result = await propose(session, request);
    if (result.status === 'proposed') return { ...step, phase: 'proposed', pullRequest: result.url };
    const isMerged =
      result.status === 'moved' &&
      result.git.status === 'impossible' &&
      result.git.reason.kind === 'git/unchanged';
    return isMerged ? { ...step, phase: 'running' } : pending;
  } catch (error) {
    const passes = error instanceof ForgeError && ['rate-limit', 'no-answer'].includes(error.cause);
    if (passes || !(error instanceof RequestError)) throw error;
    return halted(pending, 'refused', [error.message], Date.now());
  }
}

export async function followProposal(session: Session, step: Step): Promise<Step> {
  const record = (await listProposals(session)).find((each) => urlOf(session, each) === step.pullRequest);
  const state = record && (await stateOf(session, record));
  if (state === 'applied') return { ...step, phase: 'running' };
  if (state === 'open' || state === 'merged') return step;
  return halted(
    step,
    'refused',
    [record ? 'Its pull request was closed without a merge.' : 'The record of its pull request is gone.'],
    Date.now(),
  );
}
