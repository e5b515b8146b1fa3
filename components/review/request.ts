import type { PreviewRequest } from '@/lib/api/changes';
import type { Worded } from '@/lib/api/review';
import type { Finding } from '@/lib/plan/finding';

export interface ReviewRequest extends PreviewRequest {
  onApplied?: () => void;
  /** So that a form can show each refusal at its field. */
  onBlocked?: (blockers: Worded<Finding>[]) => void;
}

/** `url` is that of a pull request. */
export interface Delivered {
  message: string;
  warnings: string[];
  url?: string;
}
