import { nameList } from '@/lib/base/text';
import { namesOf, type Subject } from '@/lib/plan/subject';

/** "infra", or "infra and gpu". */
export function names(subjects: Subject[]): string {
  return nameList(namesOf(subjects));
}
