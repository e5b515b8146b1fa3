import { isDeepStrictEqual } from 'node:util';
import { AccessKeeper, type Access, type TargetSource } from './access';
import type { RawRequest } from './api';
import { isKubeError, KubeError } from './error';
import { exchange, type Reply } from './exchange';
import { refusal, unauthorized, unreachable } from './failures';
import { decodeStatus, PROTOBUF } from './protobuf';
import type { Tuning } from './tuning';
import { linkedAbort, pause } from './waiting';

interface Answer extends Omit<Reply, 'chunks'> {
  body: unknown;
}

const START_BYTES = 2_048;
const THROTTLED_RETRIES = 2;
const LONGEST_THROTTLE_SECONDS = 2;

export type Sender = Pick<Transport, 'send'>;

/** Requests to one API server with the console's own identity. Every failure is a `KubeError`. */
export class Transport {
  lastUsedAt = Date.now();
  private readonly keeper: AccessKeeper;

  constructor(
    source: TargetSource,
    private readonly tuning: Tuning,
    private readonly closed: AbortSignal,
  ) {
    this.keeper = new AccessKeeper(source, tuning, closed);
  }

  async send(request: RawRequest): Promise<Answer> {
    const reply = await this.stream(request, this.tuning.requestMs);
    // The index of `/openapi/v3` is JSON that calls itself plain text.
    const body = await readBody(reply, request.headers?.accept === 'application/json', request.onStart);
    return { status: reply.status, headers: reply.headers, body };
  }

  /** Resolves when a successful reply begins. */
  async stream(request: RawRequest, silenceMs: number): Promise<Reply> {
    this.lastUsedAt = Date.now();
    for (let retries = 0; ; retries++) {
      try {
        return await this.withFreshAccess(request, silenceMs);
      } catch (error) {
        // An API server throttles reads for a second or so whenever it fills a cache of its own.
        const seconds = isKubeError(error, 429) ? (error.details.retryAfterSeconds ?? 1) : Infinity;
        const brief = seconds <= LONGEST_THROTTLE_SECONDS && retries < THROTTLED_RETRIES;
        if (request.method !== 'GET' || !brief) throw error;
        await pause(seconds * 1000, request.signal ?? this.closed);
      }
    }
  }

  /** Throws unless the server answers promptly, with whatever status. */
  async ping(signal: AbortSignal): Promise<void> {
    try {
      await readBody(await this.stream({ method: 'GET', path: '/version', signal }, this.tuning.connectMs));
    } catch (error) {
      if (!isKubeError(error) || error.details.code === undefined) throw error;
    }
  }

  release(): void {
    this.keeper.release();
  }

  private async withFreshAccess(request: RawRequest, silenceMs: number): Promise<Reply> {
    const access = await this.keeper.current();
    try {
      return await this.attempt(access, request, silenceMs);
    } catch (error) {
      // A 401 means that nothing was done. A write that got no answer may have happened.
      const lostRead = request.method === 'GET' && isKubeError(error) && error.details.code === undefined;
      if (!(isKubeError(error, 401) || lostRead) || request.signal?.aborted || this.closed.aborted)
        throw error;
      const renewed = await this.keeper.current();
      // A kept-alive connection can die unnoticed, so a cut one gets a second chance.
      if (isDeepStrictEqual(renewed.endpoint, access.endpoint) && error.details.reason !== 'ConnectionCut')
        throw error;
      return this.attempt(renewed, request, silenceMs);
    }
  }

  private async attempt(access: Access, request: RawRequest, silenceMs: number): Promise<Reply> {
    const abort = linkedAbort(this.closed, request.signal);
    const fail = (cause: unknown): never => {
      const cancelled = abort.signal.aborted;
      abort.unlink();
      if (cancelled) throw new KubeError('The request was cancelled.');
      this.keeper.doubt(access, 'unreachable');
      throw unreachable(access.endpoint, cause);
    };
    const deadlines = { connectMs: this.tuning.connectMs, silenceMs };
    const raw = await exchange(access, { ...request, signal: abort.signal }, deadlines).catch(fail);
    const reply = { ...raw, chunks: guarded(raw.chunks, fail, abort.unlink) };
    if (reply.status < 300 || reply.status === 304) return reply;
    const body = await readBody(reply);
    if (reply.status !== 401) throw refusal(reply.status, body, reply.headers['retry-after']?.[0]);
    this.keeper.doubt(access, 'unauthorized');
    throw unauthorized(access.endpoint);
  }
}

async function* guarded(
  chunks: AsyncIterable<Buffer>,
  onError: (error: unknown) => never,
  onEnd: () => void,
): AsyncIterable<Buffer> {
  try {
    yield* chunks;
  } catch (error) {
    onError(error);
  } finally {
    onEnd();
  }
}

async function readBody(
  { status, headers, chunks }: Reply,
  onlyJson = false,
  onStart?: RawRequest['onStart'],
): Promise<unknown> {
  const received: Buffer[] = [];
  for await (const chunk of chunks)
    if (received.push(chunk) === 1) onStart?.(chunk.toString('latin1', 0, START_BYTES));
  const [bytes, type = ''] = [Buffer.concat(received), headers['content-type']?.[0]];
  if (type.startsWith(PROTOBUF)) return status < 300 ? bytes : decodeStatus(bytes);
  const body = bytes.toString();
  if (!body || !(onlyJson || type.includes('json'))) return body;
  try {
    return JSON.parse(body) as unknown;
  } catch {
    if (status >= 300) return body;
    throw new KubeError("The API server's answer was not valid JSON.");
  }
}
