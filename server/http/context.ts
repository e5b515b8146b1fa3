import type { HttpBindings } from '@hono/node-server';
import type { Caller } from '@/server/kube/caller';
import type { GateRequest } from './auth/gate-request';

/** What the router's handlers know of a request. The gate sets the variables; an open path has no caller. */
export interface RouterEnv {
  Bindings: HttpBindings;
  Variables: { request: GateRequest; caller?: Caller };
}
