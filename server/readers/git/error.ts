import { numberAt, stringAt, valueAt } from '@/lib/base/path';
import type { Repository } from '@/lib/features/git/repository';
import { RequestError } from '@/lib/kube/listing';

type Cause = 'token' | 'rate-limit' | 'not-found' | 'conflict' | 'no-answer';

/** Its message is ours. That of the client may quote the request, with its token. */
export class ForgeError extends RequestError {
  constructor(
    override readonly cause: Cause,
    message: string,
  ) {
    super(message, 502);
  }
}

/** Octokit and Gitbeaker keep the answer in different places. Gitbeaker repeats a 429 by itself, and then only names it. */
function answerIn(error: unknown): { status?: number; header(name: string): string | undefined } {
  const response = (error as { cause?: { response?: unknown } }).cause?.response;
  if (response instanceof Response)
    return { status: response.status, header: (name) => response.headers.get(name) ?? undefined };
  const isRateLimited =
    error instanceof Error && error.name === 'GitbeakerRetryError' && error.message.includes('429');
  const answer = valueAt(error, ['response']);
  return {
    status: isRateLimited ? 429 : numberAt(answer, ['status']),
    header: (name) => stringAt(answer, ['headers', name]),
  };
}

export function toForgeError(error: unknown, { url }: Repository): ForgeError {
  const { status = 500, header } = answerIn(error);
  const { host } = new URL(url);
  const [retryAfter, reset] = [
    header('retry-after'),
    header('x-ratelimit-remaining') === '0' ? header('x-ratelimit-reset') : undefined,
  ];
  if (status === 429 || (status === 403 && (retryAfter ?? reset))) {
    const minutes = Math.ceil((retryAfter ? Number(retryAfter) : Number(reset) - Date.now() / 1000) / 60);
    return new ForgeError(
      'rate-limit',
      `${host} limits how often Nodedeck may ask. Try again in ${minutes > 1 ? `${minutes} minutes` : 'a minute'}.`,
    );
  }
  if (status === 401)
    return new ForgeError(
      'token',
      `${host} has refused Nodedeck's token. It may have expired. Set a new one in NODEDECK_GIT_TOKEN.`,
    );
  if (status === 403 || status === 423)
    return new ForgeError(
      'token',
      `Nodedeck's token may not do this in ${url}. It must be allowed to push a new branch and to open a pull request, and the repository must not be archived.`,
    );
  if (status === 404 || (status >= 300 && status < 400))
    return new ForgeError(
      'not-found',
      `${url} was not found. It may have been renamed, or Nodedeck's token may not see it.`,
    );
  if (status < 500)
    return new ForgeError(
      'conflict',
      `${host} has refused the request with HTTP ${status}. The branch may have moved, or a rule of the repository may forbid the commit. Try again.`,
    );
  return new ForgeError(
    'no-answer',
    `${host} did not answer. It is safe to try again: the same change never gets a second pull request.`,
  );
}

/** For `.catch()`, inside a client. */
export function unlessMissing(error: unknown): undefined {
  if (answerIn(error).status !== 404) throw error;
}
