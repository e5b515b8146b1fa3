/** One field that the API server refused, or another cause from a Status object. */
export interface StatusCause {
  reason?: string;
  field?: string;
  message?: string;
}

export interface KubeErrorDetails {
  /** The HTTP status. Without one no answer arrived, so a write may or may not have happened. */
  code?: number;
  reason?: string;
  causes?: StatusCause[];
  retryAfterSeconds?: number;
}

export class KubeError extends Error {
  override readonly name = 'KubeError';

  constructor(
    message: string,
    readonly details: KubeErrorDetails = {},
  ) {
    super(message);
  }
}

export function isKubeError(error: unknown, code?: number): error is KubeError {
  return error instanceof KubeError && (code === undefined || error.details.code === code);
}

/** For `catch`, on a list that only informs. */
export function noneIfForbidden(error: unknown): never[] {
  if (isKubeError(error, 403)) return [];
  throw error;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Node's code for a system or TLS error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
