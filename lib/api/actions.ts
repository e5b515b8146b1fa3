/** The server actions. They are all that the browser can ask for besides the routes. */
import type {
  OperationRequest,
  StartRequest,
  SteerRequest,
  StepReviewRequest,
} from '@/lib/features/operations/schemas';
import type { ApplyRequest, GitReviewRequest, PreviewRequest, ProposeRequest } from './changes';
import type { GitReview, ProposeResult } from './git';
import type { Outcome, PlanOutline, StepReview } from './operations';
import type { ApplyResult, PreviewResult } from './review';

export interface Actions {
  preview(request: PreviewRequest): Promise<PreviewResult>;
  apply(request: ApplyRequest): Promise<ApplyResult>;
  reviewInGit(request: GitReviewRequest): Promise<Outcome<GitReview>>;
  propose(request: ProposeRequest): Promise<Outcome<ProposeResult>>;
  planOperation(request: OperationRequest): Promise<Outcome<PlanOutline>>;
  /** A browser sends one action at a time, so each takes a few clusters. */
  reviewSteps(requests: StepReviewRequest[]): Promise<Outcome<Outcome<StepReview[]>[]>>;
  startOperation(request: StartRequest): Promise<Outcome<string>>;
  steerOperation(request: SteerRequest): Promise<Outcome<void>>;
}
