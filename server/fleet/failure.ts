import { z } from 'zod';
import { formatPath } from '@/lib/base/path';
import { RequestError } from '@/lib/kube/listing';
import { isKubeError } from '@/server/kube/error';
import { log } from '@/server/log';

/** Puts any error into words, in one place. */
export function explain(error: unknown): { status: number; message: string } {
  if (isKubeError(error)) return { status: isKubeError(error, 403) ? 403 : 502, message: error.message };
  if (error instanceof RequestError) return error;
  if (error instanceof z.ZodError) {
    const problems = error.issues.map(
      ({ path, message }) => `${formatPath(path as string[]) || 'request'}: ${message}`,
    );
    return { status: 400, message: problems.join(' ') };
  }
  log.error({ err: error }, 'unexpected failure');
  return { status: 500, message: "Nodedeck failed unexpectedly. The server's log has the details." };
}
