import { gitOpsOwner } from '@/lib/kube/gitops';
import { warning, type Finding } from './finding';
import { objectSubject } from './subject';
import type { Write } from './write';

/** A warning for each changed or deleted object that a GitOps tool or Helm will put back. */
export function ownerWarnings(writes: Write[]): Finding[] {
  return writes.flatMap(({ before }) => {
    const owner = before && gitOpsOwner(before);
    return owner ? warning('gitops', [objectSubject(before)], { owner }) : [];
  });
}
