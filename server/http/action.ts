import { headers } from 'next/headers';
import { authenticate } from '@/server/auth/authenticate';
import type { Session } from '@/server/auth/session';

/** Runs a server action for its caller. A refusal comes back as a value, like any other failure. */
export async function action<Result>(
  run: (session: Session) => Promise<Result>,
): Promise<Result | { status: 'failed'; message: string; standing: string[] }> {
  const authentication = await authenticate(await headers(), { write: true });
  return authentication.ok
    ? run(authentication.session)
    : { status: 'failed', message: authentication.message, standing: [] };
}
