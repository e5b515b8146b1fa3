import { applyChange } from '@/server/changes/apply';
import { previewChange } from '@/server/changes/preview';
import type { Runtime, Session } from '@/server/fleet/session';
import type { ServerActions } from './action-bridge';
import { identify } from './auth/access';
import { signOutsOf } from './auth/oidc/sign-outs';

type Failure = { status: 'failed'; message: string; standing: string[] };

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
  return { preview: authenticated(previewChange), apply: authenticated(applyChange) };
}
