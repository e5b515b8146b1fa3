import { z } from 'zod';
import { formatPath } from '@/lib/kube/path';
import type { RequestError } from '@/lib/listing';
import { isKubeError } from '@/server/kube/error';
import { log } from '@/server/log';

/** Puts any error into words, in one place. By name, since `instanceof` fails across Next.js's module copies. */
export function explain(error: unknown): { status: number; message: string } {
  if (isKubeError(error)) return { status: isKubeError(error, 403) ? 403 : 502, message: error.message };
  if (error instanceof Error && error.name === 'RequestError') return error as RequestError;
  if (error instanceof z.ZodError) {
    const problems = error.issues.map(
      ({ path, message }) => `${formatPath(path as string[]) || 'request'}: ${message}`,
    );
    return { status: 400, message: problems.join(' ') };
  }
  log.error({ err: error }, 'unexpected failure');
  return { status: 500, message: "Nodedeck failed unexpectedly. The server's log has the details." };
}
