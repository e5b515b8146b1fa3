import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { LOCK_NAME } from '@/server/changes/lock';

export interface SeenRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  /** Parsed JSON, or `undefined` without a body. */
  body: unknown;
  /** A write that is no dry run, no Event and not for the lock. */
  mutates: boolean;
  watch: boolean;
}

/** Every given field must fit. A string fits a path that contains it. */
export type Match =
  | { method?: string; path?: string | RegExp; mutates?: boolean; watch?: boolean }
  | ((request: SeenRequest) => boolean);

export type Fault =
  | { type: 'drop-request' }
  /** The API server does the work, but its answer is lost. */
  | { type: 'drop-reply' }
  | { type: 'status'; code: number; retryAfterSeconds?: number }
  /** Forwards only when the fault is cleared. */
  | { type: 'hold' }
  /** The callback may also change `headers`. */
  | { type: 'before'; run: (request: SeenRequest, headers: IncomingHttpHeaders) => unknown };

export interface Injected {
  /** Resolves when the first request meets the fault, before anything is forwarded. */
  hit: Promise<SeenRequest>;
  /** Removes the fault and releases what it holds. */
  clear(): void;
}

interface Rule extends Injected {
  match: Match;
  fault: Fault;
  released: Promise<void>;
  onHit(request: SeenRequest): void;
}

/** Which fault meets which request. The oldest rule that fits wins. */
export class FaultRules {
  private readonly armed = new Set<Rule>();
  private readonly uncleared = new Set<Rule>();

  add(match: Match, fault: Fault, { once }: { once: boolean }): Injected {
    const hit = deferred<SeenRequest>();
    const released = deferred<undefined>();
    const rule: Rule = {
      match,
      fault,
      hit: hit.promise,
      released: released.promise,
      onHit: (request) => {
        if (once) this.armed.delete(rule);
        hit.resolve(request);
      },
      clear: () => {
        this.armed.delete(rule);
        this.uncleared.delete(rule);
        released.resolve(undefined);
      },
    };
    this.armed.add(rule);
    this.uncleared.add(rule);
    return rule;
  }

  meet(request: SeenRequest): Pick<Rule, 'fault' | 'released'> | undefined {
    const rule = [...this.armed].find(({ match }) => fits(match, request));
    rule?.onHit(request);
    return rule;
  }

  clear(): void {
    for (const rule of this.uncleared) rule.clear();
  }
}

export function describeRequest(
  { method = 'GET', url = '/' }: IncomingMessage,
  payload: Buffer,
): SeenRequest {
  const { pathname, searchParams } = new URL(url, 'http://proxy');
  const query = Object.fromEntries(searchParams);
  const body = payload.length > 0 ? JSON.parse(payload.toString()) : undefined;
  const dryRun = Boolean(query.dryRun ?? body?.dryRun ?? body?.deleteOptions?.dryRun);
  const question = /^\/apis\/(authorization|authentication)\.k8s\.io\//.test(pathname);
  const locks = pathname.endsWith(`/${LOCK_NAME}`) || body?.metadata?.name === LOCK_NAME;
  const mutates = method !== 'GET' && !dryRun && !question && !locks && !pathname.endsWith('/events');
  return { method, path: pathname, query, body, mutates, watch: query.watch === 'true' };
}

export function fits(match: Match, request: SeenRequest): boolean {
  if (typeof match === 'function') return match(request);
  const {
    path: part = '',
    method = request.method,
    mutates = request.mutates,
    watch = request.watch,
  } = match;
  const pathFits = typeof part === 'string' ? request.path.includes(part) : part.test(request.path);
  return pathFits && method === request.method && mutates === request.mutates && watch === request.watch;
}

function deferred<Value>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve: (value: Value) => void = () => undefined;
  const promise = new Promise<Value>((settle) => (resolve = settle));
  return { promise, resolve };
}
