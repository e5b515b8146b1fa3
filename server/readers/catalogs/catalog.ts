import type { KubeObject } from '@/lib/kube/object';
import type { ImageOption } from '@/lib/providers';
import type { KubeClient } from '@/server/kube/api';

export interface CatalogContext {
  client: KubeClient;
  cluster: KubeObject;
  template: KubeObject;
}

/** The images of one platform. `Access` is plain data: equal access sees equal images, so it keys the cache. */
export interface Catalog<Access> {
  findAccess(context: CatalogContext): Promise<Access>;
  list(access: Access, signal: AbortSignal): Promise<ImageOption[]>;
}

/** Shown to the user. Its words are always ours, since a platform's reply may repeat the credentials. */
export class CatalogError extends Error {}

export class UnauthorizedError extends CatalogError {
  constructor() {
    super("The platform refused the cluster's credentials.");
  }
}

interface SessionSteps<Session> {
  signIn: () => Promise<Session>;
  list: (session: Session) => Promise<ImageOption[]>;
  signOut?: (session: Session) => Promise<unknown>;
}

/**
 * Starts over once when the session expires on the way. A refused sign-in is never repeated: that could lock
 * the account that the provider itself depends on.
 */
export async function listInSession<Session>(
  steps: SessionSteps<Session>,
  mayRetry = true,
): Promise<ImageOption[]> {
  const session = await steps.signIn();
  try {
    return await steps.list(session);
  } catch (error) {
    if (!mayRetry || !(error instanceof UnauthorizedError)) throw error;
  } finally {
    // A session that cannot be closed expires by itself.
    await steps.signOut?.(session).catch(() => undefined);
  }
  return listInSession(steps, false);
}
