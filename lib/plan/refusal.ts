import { formatPath, type Path } from '@/lib/base/path';
import type { Origin } from '@/lib/kube/draft';
import { blocker, type Finding, type FormPlace } from './finding';
import { objectSubject } from './subject';
import { targetOf, type Write } from './write';

/** What the API server has answered. */
interface Refusal {
  message: string;
  causes?: { field?: string; message?: string }[];
}

/** An admission policy answers 403 too, so only the authorizer's own words tell a missing right from it. */
const DENIED_BY_AUTHORIZER = /is forbidden: User .* cannot (create|patch) resource/;

function parsePath(text: string): Path {
  return [...text.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([whole, index]) => (index ? Number(index) : whole));
}

/** The form field that wrote at, above or below a refused path. */
function locate(refused: string, origins: Origin[]): FormPlace {
  for (const { path, field } of origins.toReversed()) {
    const written = formatPath(path);
    if (refused.startsWith(written)) return { field, path: parsePath(refused.slice(written.length)) };
  }
  return { field: origins.find(({ path }) => formatPath(path).startsWith(refused))?.field };
}

/** The API server's refusal of a write, as findings at the fields that caused it. */
export function refusalFindings(write: Write, { message, causes = [] }: Refusal): Finding[] {
  const { origins } = write;
  const subjects = [objectSubject(targetOf(write))];
  const located = causes.flatMap(({ field: fieldPath, message }) =>
    fieldPath && message
      ? blocker('refused', subjects, { message, fieldPath }, locate(fieldPath, origins))
      : [],
  );
  if (located.length > 0) return located;
  // A policy or a plain webhook gives only a sentence. It may quote the path, or there may be just one suspect.
  const quoted = origins.find(({ path }) => message.includes(formatPath(path)));
  const fields = new Set(origins.map(({ field }) => field));
  const field = quoted?.field ?? (fields.size === 1 ? origins[0]?.field : undefined);
  const kind = DENIED_BY_AUTHORIZER.test(message) ? 'refused/missing-right' : 'refused';
  return [blocker(kind, subjects, { message }, { field })];
}
