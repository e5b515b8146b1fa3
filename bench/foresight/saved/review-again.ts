import { mock } from 'node:test';
import type { Filter } from '@/lib/scheduling/filters/filter';
import { assess } from '@/server/changes/assess';
import type { Said } from '@/bench/foresight/verdict';
import type { FinishedCase } from './folder';
import { type SavedApi, savedSession } from './session';

/** The review that today's code would have given, at the time when the case ran. */
export async function reviewAgain(api: SavedApi, saved: FinishedCase, filters?: Filter[]): Promise<Said> {
  const { cluster, change } = saved.request;
  const clock = mock.method(Date, 'now', () => saved.reviewedAt);
  try {
    const context = { session: savedSession(api, saved.objects), cluster, changeId: '000000000000' };
    const { effects, foresight } = await assess(change, context, { filters });
    return { effects, foresight };
  } finally {
    clock.mock.restore();
  }
}
