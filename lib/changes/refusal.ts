import { formatPath, type Path } from '@/lib/kube/path';
import type { Origin } from '@/lib/kube/draft';
import { subjectOf, type Finding, type Write } from './plan';

interface Refusal {
  message: string;
  causes?: { field?: string; message?: string }[];
}

function parsePath(text: string): Path {
  return [...text.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([whole, index]) => (index ? Number(index) : whole));
}

/** The form field that wrote at, above or below a refused path. */
function locate(refused: string, origins: Origin[]): Pick<Finding, 'field' | 'path'> {
  for (const { path, field } of origins.toReversed()) {
    const written = formatPath(path);
    if (refused.startsWith(written)) return { field, path: parsePath(refused.slice(written.length)) };
  }
  return { field: origins.find(({ path }) => formatPath(path).startsWith(refused))?.field };
}

/** The API server's refusal of a write, as findings at the fields that caused it. */
export function refusalFindings(write: Write, { message, causes = [] }: Refusal): Finding[] {
  const { kind, metadata } = subjectOf(write);
  const located = causes.flatMap((cause) =>
    cause.field && cause.message
      ? {
          kind: 'refused',
          message: `${kind} ${metadata.name}, ${cause.field}: ${cause.message}`,
          ...locate(cause.field, write.origins),
        }
      : [],
  );
  if (located.length > 0) return located;
  // A policy or a plain webhook gives only a sentence. It may quote the path, or there may be just one suspect.
  const quoted = write.origins.find(({ path }) => message.includes(formatPath(path)));
  const fields = new Set(write.origins.map(({ field }) => field));
  return [
    {
      kind: 'refused',
      message,
      field: quoted?.field ?? (fields.size === 1 ? write.origins[0]?.field : undefined),
    },
  ];
}
