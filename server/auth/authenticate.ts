import { activeSettings } from '@/server/active-settings';
import { runtime } from '@/server/runtime';
import { identify, type Refusal } from './access';
import type { Session } from './session';

type Authentication = { ok: true; session: Session } | ({ ok: false } & Refusal);

/** Each route handler and server action calls this for itself, and does not rely on the proxy. */
export async function authenticate(headers: Headers, options: { write: boolean }): Promise<Authentication> {
  const caller = await identify(headers, activeSettings(), options);
  return 'status' in caller ? { ok: false, ...caller } : { ok: true, session: { ...runtime(), caller } };
}
