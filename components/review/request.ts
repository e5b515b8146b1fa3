import type { ApplyRequest, PreviewRequest } from '@/lib/api/changes';
import type { ApplyResult, PreviewResult, Worded } from '@/lib/api/review';
import type { Finding } from '@/lib/plan/finding';

/** The server actions, handed down by the layout, since components do not import from app/. */
export interface ChangeActions {
  preview(request: PreviewRequest): Promise<PreviewResult>;
  apply(request: ApplyRequest): Promise<ApplyResult>;
}

export interface ReviewRequest extends PreviewRequest {
  onApplied?: () => void;
  /** So that a form can show each refusal at its field. */
  onBlocked?: (blockers: Worded<Finding>[]) => void;
}
