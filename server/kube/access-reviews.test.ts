import { expect, onTestFinished, test, vi } from 'vitest';
import { AccessReviews } from './access-reviews';
import { DEFAULT_TUNING } from './tuning';

const USER = { kind: 'user' as const, username: 'ops', groups: [] };
const QUESTION = { verb: 'list', group: '', resource: 'pods' };

test.each(['refuses', 'stops answering'])(
  'a consent ends within 20 s of the moment when the API server %s',
  async (turn) => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    let revoked = false;
    const send = async () => {
      if (revoked && turn !== 'refuses') throw new Error('Cannot reach it.');
      return { status: 201, headers: {}, body: { status: { allowed: !revoked } } };
    };
    const reviews = new AccessReviews({ send }, DEFAULT_TUNING.rightsMs);
    const allowed = () => reviews.allows(USER, QUESTION).catch(() => false);
    expect([await allowed(), reviews.granted(USER)]).toEqual([true, [QUESTION]]);
    revoked = true;
    for (let seconds = 0; seconds < 20; seconds++) {
      await allowed();
      await vi.advanceTimersByTimeAsync(1000);
    }
    expect([await allowed(), reviews.granted(USER)]).toEqual([false, []]);
  },
);
