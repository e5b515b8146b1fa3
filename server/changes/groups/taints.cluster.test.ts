import { expect, onTestFinished, test } from 'vitest';
import type { GroupTaint } from '@/lib/capi/settings/values';
import { messages, openConsole, scratchGroup } from '@/testing/console';
import { getGroup, waitForReady } from '@/testing/groups';
import { FLAVOURS, sharedSandbox, startTestSandbox } from '@/testing/sandbox';

const ALWAYS: GroupTaint = { key: 'dedicated', value: 'batch', effect: 'NoSchedule', propagation: 'Always' };
const ONCE: GroupTaint = { ...ALWAYS, propagation: 'OnInitialization' };
const TEXT = 'dedicated=batch:NoSchedule';

test.each(FLAVOURS.filter((flavour) => /v1beta2|v1.14/.test(flavour)))(
  "on %s the review says what happens to today's nodes, and so it does",
  async (flavour) => {
    const sandbox = await sharedSandbox(flavour);
    const group = await scratchGroup(sandbox, { replicas: 1 });
    const [machine] = await waitForReady(sandbox, group);
    const { configure, row } = openConsole(sandbox);
    const steps: [GroupTaint[], string, number][] = [
      [[ONCE], "does not reach today's 1 node at all", 0],
      [[ALWAYS], 'gets it in place', 1],
      [[], "is removed from today's 1 node in place", 0],
      [[ALWAYS], "is put on today's 1 node in place", 1],
      [[ONCE], 'is no longer put back', 1],
      [[], 'New nodes will not get it', 1],
    ];
    for (const [taints, promise, carriers] of steps) {
      const review = await configure(group.name, { taints });
      expect(review.effects).toEqual([]);
      expect(messages(review.notes)).toContain(promise);
      expect((await getGroup(sandbox, group)).spec.template.spec.taints).toEqual(
        taints.length > 0 ? taints : undefined,
      );
      // Cluster API lists on the Node the taints that it keeps there, which shows that it has seen this step.
      const kept = async () =>
        (await sandbox.workload.get('v1', 'Node', machine.metadata.name)).metadata.annotations?.[
          'cluster.x-k8s.io/taints-from-machine'
        ];
      await expect.poll(kept).toBe(taints.includes(ALWAYS) ? 'dedicated:NoSchedule' : '');
      await expect.poll(async () => (await row(group.name))?.nodeTaints?.[TEXT] ?? 0).toBe(carriers);
    }
  },
);

test('a list that already repeats a key is kept, but no new repeat is made', async () => {
  const sandbox = await sharedSandbox();
  const twins = [ALWAYS, { ...ALWAYS, effect: 'NoExecute' as const }];
  const group = await scratchGroup(sandbox, { patch: { spec: { template: { spec: { taints: twins } } } } });
  const { configure, review } = openConsole(sandbox);
  const other = { ...ALWAYS, key: 'other' };
  await configure(group.name, { taints: [...twins, other] });
  expect((await getGroup(sandbox, group)).spec.template.spec.taints).toEqual([...twins, other]);
  expect(
    messages(
      (await review(group.name, { taints: [...twins, other, { ...other, effect: 'NoExecute' }] })).blockers,
    ),
  ).toContain('other occurs twice');
});

test('with the gate off, the form says how to turn it on, and taints go in at join time', async () => {
  const sandbox = await startTestSandbox({ taintGate: false, clusters: 'management' });
  onTestFinished(() => sandbox.stop());
  const group = await scratchGroup(sandbox, { replicas: 1 });
  await waitForReady(sandbox, group);
  const { form, review, configure, row } = openConsole(sandbox);
  expect((await form(group.name)).unsupported.taints).toContain(
    '--feature-gates=MachineTaintPropagation=true',
  );
  expect((await review(group.name, { taints: [ALWAYS] })).blockers).toMatchObject([
    { kind: 'refused', field: 'taints' },
  ]);

  const { propagation, ...taint } = ALWAYS;
  expect((await configure(group.name, { joinTaints: [taint] })).effects).toMatchObject([{ replaced: 1 }]);
  await expect
    .poll(() => row(group.name))
    .toMatchObject({ nodes: 1, taints: [TEXT], nodeTaints: { [TEXT]: 1 } });
});
