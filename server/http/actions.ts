import { z } from 'zod';
import { REVIEWS_AT_ONCE, type Outcome, type StepReview } from '@/lib/api/operations';
import { applyChange } from '@/server/changes/apply';
import {
  outlineOperation,
  reviewOperationSteps,
  startOperation,
  steerOperation,
} from '@/server/changes/operations/commands';
import { proposeChange } from '@/server/changes/git/propose';
import { reviewInGit } from '@/server/changes/git/review';
import { previewChange } from '@/server/changes/preview';
import { explain } from '@/server/fleet/failure';
import type { Runtime, Session } from '@/server/fleet/session';
import type { ServerActions } from './action-bridge';
import { identify } from './auth/access';
import { signOutsOf } from './auth/oidc/sign-outs';

type Failure = { status: 'failed'; message: string; standing: string[] };

function asOutcome<Value>(
  run: (session: Session, input: unknown) => Promise<Value>,
): (session: Session, input: unknown) => Promise<Outcome<Value>> {
  return async (session, input) => {
    try {
      return { status: 'ok', value: await run(session, input) };
    } catch (error) {
      return { status: 'failed', message: explain(error).message };
    }
  };
}

function reviewClusters(session: Session, input: unknown): Promise<Outcome<StepReview[]>[]> {
  const requests = z.array(z.unknown()).max(REVIEWS_AT_ONCE).parse(input);
  return Promise.all(requests.map((request) => asOutcome(reviewOperationSteps)(session, request)));
}

/** Next.js decides which request reaches an action, so an action does not rely on the gate. A refusal is a value. */
export function createActions(runtime: Runtime): ServerActions {
  function authenticated<Request, Result>(
    run: (session: Session, request: Request) => Promise<Result>,
  ): (headers: Headers, request: Request) => Promise<Result | Failure> {
    return async (headers, request) => {
      const caller = await identify(headers, runtime.settings, {
        write: true,
        signOuts: signOutsOf(runtime.fleet),
      });
      return 'status' in caller
        ? { status: 'failed', message: caller.message, standing: [] }
        : run({ ...runtime, caller }, request);
    };
  }
  return {
    preview: authenticated(previewChange),
    apply: authenticated(applyChange),
    reviewInGit: authenticated(asOutcome(reviewInGit)),
    propose: authenticated(asOutcome(proposeChange)),
    planOperation: authenticated(asOutcome(outlineOperation)),
    reviewSteps: authenticated(asOutcome(reviewClusters)),
    startOperation: authenticated(asOutcome(startOperation)),
    steerOperation: authenticated(asOutcome(steerOperation)),
  };
}
