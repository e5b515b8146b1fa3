/** What a change to the cluster must be told, when Flux or Argo CD will undo it. */
import { groupBy } from '@/lib/base/collections';
import { reversalBy } from '@/lib/features/git/source';
import { gitOpsOwner, syncsFromGit } from '@/lib/kube/gitops';
import { consent, type Consent } from '@/lib/plan/consent';
import { objectSubject } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';
import { readOwner } from '@/server/readers/git/sources';
import type { PlanContext } from './planner';

export function ownerConsents({ session, cluster }: PlanContext, writes: Write[]): Promise<Consent[]> {
  const owned = writes.flatMap(({ before, on }) => {
    const owner = before && gitOpsOwner(before);
    return before && syncsFromGit(owner) ? { object: before, on, owner } : [];
  });
  const byOwner = groupBy(owned, ({ owner }) => JSON.stringify(owner));
  return Promise.all(
    [...byOwner.values()].flatMap((own) =>
      own.slice(0, 1).map(async ({ object, on, owner }) => {
        const reversal = reversalBy((await readOwner(session, cluster, on, object))?.object);
        return consent(
          'gitops',
          own.map((each) => objectSubject(each.object)),
          { owner, reversal },
        );
      }),
    ),
  );
}
