import type { KubeObject } from '@/lib/kube/object';
import { blocker, type Finding } from '@/lib/plan/finding';
import { objectSubject } from '@/lib/plan/subject';
import type { GitKinds } from './kinds';

/** Ends the search for an edit, at whatever depth it is met. */
export class GitObstacle extends Error {
  constructor(readonly finding: Finding) {
    super(finding.kind);
  }
}

export function obstacle<Kind extends keyof GitKinds['findings']>(
  kind: Kind,
  object: KubeObject | undefined,
  params: GitKinds['findings'][Kind],
): GitObstacle {
  return new GitObstacle(blocker(kind, object ? [objectSubject(object)] : [], params as never));
}
