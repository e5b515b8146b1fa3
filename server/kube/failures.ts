/** Puts what went wrong into an operator's words. */
import { listAt, numberAt, stringAt } from '@/lib/base/path';
import { errorCode, errorMessage, KubeError, type StatusCause } from './error';
import type { Endpoint } from './endpoint';

const CUT = /^(ECONNRESET|EPIPE|Z_BUF_ERROR)$/;

const CAUSES: [code: RegExp, words: string][] = [
  [/^ECONNREFUSED$/, 'connection refused'],
  [CUT, 'the connection was cut'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'the host name is not known'],
  [/^(EHOSTUNREACH|ENETUNREACH)$/, 'no route to the host'],
  [/^ETIMEDOUT$/, 'the connection timed out'],
  [/^CERT_HAS_EXPIRED$/, 'its certificate has expired'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'its certificate is for another name (see tls-server-name)'],
  [
    /SELF_SIGNED|^UNABLE_TO_|^CERT_SIGNATURE/,
    "the kubeconfig's certificate-authority did not sign its certificate",
  ],
  [/^(EPROTO|ERR_SSL_)/, 'the TLS handshake failed'],
  [/^ERR_INVALID_CHAR$/, 'a token or header contains a line break or another illegal character'],
];

export function unreachable({ target, proxyUrl }: Endpoint, error: unknown): KubeError {
  const code = errorCode(error) ?? '';
  const words = CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? otherCause(errorMessage(error));
  const via = proxyUrl ? ` through the proxy ${URL.parse(proxyUrl)?.host ?? ''}` : '';
  const message = `Cannot reach ${target.server}${via}: ${words}. ${target.advice ?? ''}`.trim();
  return new KubeError(message, { reason: CUT.test(code) ? 'ConnectionCut' : 'Unreachable' });
}

/** The proxy agents' errors have no code. */
function otherCause(message: string): string {
  if (message === 'Bad response: 407') return 'the proxy wants a valid user and password';
  return message.replace(/^Bad response:/, 'the proxy answered');
}

export function unauthorized({ target }: Endpoint): KubeError {
  const advice = target.advice ?? 'They may have expired: check that kubectl still works.';
  const message = `${target.server} did not accept the credentials. ${advice}`;
  return new KubeError(message, { code: 401, reason: 'Unauthorized' });
}

/** From a Status object, or from the plain text or HTML with which throttles and gateways answer. */
export function refusal(code: number, body: unknown, retryAfter?: string): KubeError {
  const text =
    typeof body === 'string' && !body.includes('<') ? body.trim().split('\n')[0]?.slice(0, 200) : '';
  const message = stringAt(body, ['message']) || `The API server answered ${code}${text ? `: ${text}` : '.'}`;
  return new KubeError(message, {
    code,
    reason: stringAt(body, ['reason']),
    causes: listAt(body, ['details', 'causes']) as StatusCause[],
    retryAfterSeconds: Number(retryAfter) || numberAt(body, ['details', 'retryAfterSeconds']),
  });
}
