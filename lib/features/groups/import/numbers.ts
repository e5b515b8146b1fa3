import { valueAt, type Path } from '@/lib/base/path';

/** Scripts that pass the AWS CLI's output on often quote its numbers. */
export function wholeNumberAt(source: unknown, path: Path): number | undefined {
  const value = String(valueAt(source, path));
  return /^\d+$/.test(value) ? Number(value) : undefined;
}
