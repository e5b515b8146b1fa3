'use server';

import { headers } from 'next/headers';
import type { ApplyRequest, PreviewRequest } from '@/lib/api/changes';
import type { ApplyResult, PreviewResult } from '@/lib/api/review';
import { serverActions } from '@/server/http/action-bridge';

export async function preview(request: PreviewRequest): Promise<PreviewResult> {
  return serverActions().preview(await headers(), request);
}

export async function apply(request: ApplyRequest): Promise<ApplyResult> {
  return serverActions().apply(await headers(), request);
}
