import type { Finding, Write } from '@/lib/changes/plan';
import { describeOwner, gitOpsOwner } from '@/lib/kube/gitops';

export const GITOPS_WARNING = 'gitops';

/** A warning for each changed or deleted object that a GitOps tool or Helm will put back. */
export function ownerWarnings(writes: Write[]): Finding[] {
  return writes.flatMap(({ before }) => {
    const owner = before && gitOpsOwner(before);
    return owner
      ? { kind: GITOPS_WARNING, message: `${before.kind} ${before.metadata.name}: ${describeOwner(owner)}` }
      : [];
  });
}
