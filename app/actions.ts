'use server';

import type { ApplyRequest, PreviewRequest } from '@/lib/changes/change';
import type { ApplyResult, PreviewResult } from '@/lib/changes/review';
import { applyChange } from '@/server/changes/apply';
import { previewChange } from '@/server/changes/preview';
import { action } from '@/server/http/action';

export async function preview(request: PreviewRequest): Promise<PreviewResult> {
  return action((session) => previewChange(session, request));
}

export async function apply(request: ApplyRequest): Promise<ApplyResult> {
  return action((session) => applyChange(session, request));
}
