import { activeSettings } from '@/server/active-settings';
import { runtime } from '@/server/runtime';
import { checkAccess, type Refusal } from './access';
import type { Session } from './session';

type Authentication = { ok: true; session: Session } | ({ ok: false } & Refusal);

/** Each route handler, page and server action calls this for itself, and does not rely on the proxy. */
export function authenticate(headers: Headers, options: { write: boolean }): Authentication {
  const refusal = checkAccess(headers, activeSettings(), options);
  if (refusal) return { ok: false, ...refusal };
  return { ok: true, session: { ...runtime(), caller: { kind: 'launch-token' } } };
}
