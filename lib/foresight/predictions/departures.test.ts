import { expect, test } from 'vitest';
import { SKIP_DRAIN } from '@/lib/capi/deletion';
import { consent } from '@/lib/plan/consent';
import type { GroupFacts } from '@/testing/foresight/groups';
import { reviewOf } from '@/testing/foresight/review';
import { changeWeb, GOLD, rollingUpdate, ROLLOUT } from '@/testing/foresight/samples';
import { annotate, AT_HOOK, PRE_DRAIN_HOOK, STUCK_ROLLOUT, withDeleting } from '@/testing/foresight/stuck';
import { testPredictions } from '@/testing/foresight/tables';
import { lossConsents } from '@/lib/foresight/consents';
import { describeForesight } from '@/lib/foresight/wording';

const unhook = withDeleting(AT_HOOK, annotate('web-2', { [PRE_DRAIN_HOOK]: null }));
const skipDrain = annotate('web-2', { [SKIP_DRAIN]: '' });
const replace = { deletes: ['Machine/web-1'] };
const plane: GroupFacts = { name: 'plane', kind: 'KubeadmControlPlane', machines: 1 };

testPredictions([
  {
    kind: 'freed',
    severity: 'danger',
    when: 'the hook that holds a deletion is removed',
    scenario: unhook,
    subjects: ['Machine/fleet/web-2'],
    text: { message: 'This ends the wait of a deletion, so the machine web-2 is destroyed.' },
    unless: 'the change itself deletes the machine',
    neighbour: { change: replace },
  },
  {
    kind: 'still-held',
    severity: 'warning',
    when: 'a drain is skipped that a hook keeps from starting',
    scenario: withDeleting(AT_HOOK, skipDrain),
    subjects: ['Machine/fleet/web-2'],
    text: { message: `web-2 is not destroyed yet: its deletion still waits for the hook ${PRE_DRAIN_HOOK}.` },
    unless: 'the change has nothing to do with that deletion',
    neighbour: { change: changeWeb({ labels: GOLD }) },
  },
  {
    kind: 'no-replacement',
    severity: 'danger',
    when: 'a working machine is replaced in a group whose new machines do not start',
    scenario: { groups: [STUCK_ROLLOUT], change: replace },
    subjects: ['MachineDeployment//web'],
    text: {
      message:
        '1 working machine is destroyed at once, and a replacement may never come, because the provider could not create the group\'s latest machine, web-4 ("no host is free"). Until that is mended, web has 2 Ready nodes.',
    },
    unless: 'the machine that failed is the one replaced',
    neighbour: { change: { deletes: ['Machine/web-4'] } },
  },
  {
    kind: 'no-replacement',
    severity: 'danger',
    when: 'a rollout removes first in a group that fails a preflight check',
    scenario: {
      groups: [plane, { name: 'web', version: 'v1.33.0', spec: rollingUpdate(0, 1) }],
      change: ROLLOUT,
    },
    subjects: ['MachineDeployment//web'],
    text: {
      message:
        '1 working machine is destroyed at once, and no replacement can be made, because a preflight check fails. Until that is mended, web has 1 Ready node.',
    },
    unless: 'it adds first',
    neighbour: { groups: [plane, { name: 'web', version: 'v1.33.0' }] },
  },
  {
    kind: 'no-new-machines',
    severity: 'warning',
    when: 'a group grows whose template is missing',
    scenario: { groups: [{ name: 'web', lacksTemplate: true }], change: changeWeb({ replicas: 3 }) },
    subjects: ['MachineDeployment//web'],
    text: {
      message:
        'No new machine can be made, because the VSphereMachineTemplate web-4-8-current does not exist.',
    },
    unless: 'it shrinks',
    neighbour: { change: changeWeb({ replicas: 1 }) },
  },
]);

test('a freed machine needs a consent, unless the planner asks for one that names it', () => {
  const { foresight } = reviewOf(unhook);
  const subjects = [{ kind: 'Machine', namespace: 'fleet', name: 'web-2' }];
  expect(lossConsents(foresight)).toMatchObject([{ kind: 'freed', subjects }]);
  expect(lossConsents(foresight, [consent('skip-drain', subjects, {})])).toEqual([]);
});

test("a freed machine's pods meet their budgets as in any other drain", () => {
  expect(reviewOf(unhook).foresight.predictions).toContainEqual(
    expect.objectContaining({ kind: 'stall', subjects: [expect.objectContaining({ name: 'db' })] }),
  );
});

test('no pod is given a place on a replacement that may never come', () => {
  const workloads = [{ name: 'api', cpu: 3, on: ['web-1', 'web-2', 'web-3'] }];
  const kindsIn = (group: GroupFacts) =>
    reviewOf({ groups: [group], workloads, change: replace }).foresight.predictions.map(({ kind }) => kind);
  expect(kindsIn(STUCK_ROLLOUT)).toContain('stranded');
  expect(kindsIn({ name: 'web', machines: 3 })).not.toContain('stranded');
});

test('a machine that skips its drain is not said to be drained', () => {
  const groups = [{ name: 'web', machines: [{ annotations: { [SKIP_DRAIN]: '' } }, {}] }];
  const { foresight } = reviewOf({ groups, workloads: [{ name: 'api', on: ['web-1'] }], change: replace });
  expect(describeForesight(foresight).context).toContain('Destroyed: web-1.');
  expect(foresight.predictions.map(({ kind }) => kind)).toContain('deleted');
});
