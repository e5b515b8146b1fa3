/** One case, from an empty namespace to its verdict. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Change } from '@/lib/changes/change';
import type { Review } from '@/lib/changes/review';
import { waitFor } from '@/sandbox/wait';
import type { Session } from '@/server/auth/session';
import { applyChange } from '@/server/changes/apply';
import { review } from '@/server/changes/preview';
import { readGroupForm } from '@/server/queries/group-form';
import { deployApps, homeGroup, removeApps } from '@/testing/apps';
import { createGroup, deleteGroup, getGroup, VSPHERE_SPEC, waitForReady } from '@/testing/groups';
import type { TestSandbox } from '@/testing/sandbox';
import type { Case } from './cases';
import { DEEDS, TIER, type Deed } from './deeds';
import { follow, look, restartPods } from './referee';
import { judge, type Verdict } from './verdict';

/** For DaemonSets to reach every node, and for the console's watches to hear of it. */
const CATCH_UP_MS = 2_000;

/** As an operator would: read the review, tick, apply, and read again if the cluster has moved on. */
async function reviewAndApply(session: Session, { cluster }: TestSandbox, change: Change): Promise<Review> {
  let current = await review(session, { cluster, change });
  for (;;) {
    const { id, digest, confirmName: typedName, blockers } = current;
    if (blockers.length > 0) throw new Error(blockers.map(({ message }) => message).join(' '));
    const result = await applyChange(session, { cluster, change, id, digest, typedName, ticked: true });
    if (result.status === 'applied') return current;
    if (result.status === 'failed') throw new Error(result.message);
    current = result.review;
  }
}

export async function play(
  session: Session,
  sandbox: TestSandbox,
  subject: Case,
): Promise<Verdict & { review: Review }> {
  const { name, replicas, cpus, maxSurge, maxUnavailable, deleteOrder, apps, dice } = subject;
  const strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge, maxUnavailable } };
  const group = await createGroup(sandbox, {
    ...homeGroup(name, { [TIER]: 'gold' }, { rollout: { strategy }, deletion: { order: deleteOrder } }),
    replicas,
    template: { spec: { ...VSPHERE_SPEC, numCPUs: cpus } },
  });
  try {
    const machines = await waitForReady(sandbox, group);
    await deployApps(sandbox.workload, name, apps);
    await sleep(CATCH_UP_MS);
    const watch = { sandbox, subject };
    const before = await waitFor('the pods to settle', () =>
      look(watch).then((sight) => (sight.settled ? sight : undefined)),
    );
    const { change, ...deed }: Deed = DEEDS[subject.deed]({
      group: name,
      values: (await readGroupForm(session, sandbox.cluster, { group: name })).values,
      stored: await getGroup(sandbox, group),
      node: machines[dice % machines.length]?.metadata.name ?? '',
      pick: (...options) => options[dice % options.length] ?? options[0],
    });
    const reviewed = await reviewAndApply(session, sandbox, change);
    const events = await follow(watch, before, deed);
    const restart = deed.marks && (await restartPods(watch, events.after, deed.marks));
    return { ...judge(reviewed, events, restart), review: reviewed };
  } finally {
    await removeApps(sandbox.workload, name);
    await deleteGroup(sandbox, group);
  }
}
