import { expect, test } from 'vitest';
import { ANNOTATION } from '@/lib/capi/api';
import type { GroupFacts } from '@/testing/foresight/groups';
import { reviewOf } from '@/testing/foresight/review';
import { changeWeb, GOLD, ON_DELETE, ROLLOUT, SCALE_DOWN } from '@/testing/foresight/samples';
import { testPredictions } from '@/testing/foresight/tables';
import { describeForesight } from '@/lib/foresight/wording';

const ofWeb = { severity: 'warning' as const, subjects: ['MachineDeployment//web'] };
const scaleUp = changeWeb({ replicas: 3 });
const plane: GroupFacts = { name: 'plane', kind: 'KubeadmControlPlane', machines: 3 };
const pausedRollouts = { name: 'web', spec: { paused: true } };

testPredictions([
  {
    ...ofWeb,
    kind: 'paused',
    when: 'the cluster is frozen',
    scenario: { frozen: true, change: scaleUp },
    params: { hold: 'cluster' },
    text: { message: 'The cluster is frozen, so nothing happens until the freeze is lifted.' },
    unless: 'the change reaches no node',
    neighbour: { change: changeWeb({ annotations: { note: 'hello' } }) },
  },
  {
    ...ofWeb,
    kind: 'paused',
    when: 'a paused group gets a label in place',
    scenario: {
      groups: [{ name: 'web', annotations: { [ANNOTATION.paused]: '' } }],
      change: changeWeb({ labels: GOLD }),
    },
    params: { hold: 'group' },
    text: { message: 'The group is paused, so nothing happens until it is resumed.' },
    unless: 'only its rollouts are paused',
    neighbour: { groups: [pausedRollouts] },
  },
  {
    ...ofWeb,
    kind: 'paused',
    when: 'machines are due while rollouts are paused',
    scenario: { groups: [pausedRollouts], change: ROLLOUT },
    params: { hold: 'rollout' },
    text: { message: 'Rollouts of this group are paused, so nothing is replaced until they are resumed.' },
    unless: 'the group only scales',
    neighbour: { change: scaleUp },
  },
  {
    ...ofWeb,
    kind: 'paused',
    when: 'a group scales before its paused rollout has begun',
    scenario: { groups: [pausedRollouts], change: changeWeb({ image: 'new', replicas: 3 }) },
    params: { hold: 'before-rollout' },
    text: {
      message:
        'A paused rollout has yet to begin. Until it is resumed nothing is replaced, and Cluster API 1.13 neither scales the group nor changes it in place.',
    },
    unless: 'the same change resumes it',
    neighbour: { change: changeWeb({ image: 'new', replicas: 3, spec: {} }) },
  },
  {
    ...ofWeb,
    kind: 'preflight',
    when: 'a group makes machines of another minor version than the control plane',
    scenario: { groups: [plane, { name: 'web', version: 'v1.33.0' }], change: scaleUp },
    params: { failures: [{ check: 'KubeadmVersionSkew', version: '1.33.0', controlPlaneVersion: '1.34.0' }] },
    text: {
      message:
        "A preflight check holds it up: kubeadm needs v1.33.0 and the control plane's v1.34.0 to be the same minor version (KubeadmVersionSkew).",
    },
    unless: 'it only removes machines',
    neighbour: { change: SCALE_DOWN },
  },
  {
    ...ofWeb,
    kind: 'preflight',
    when: 'a member of the control plane has no node',
    scenario: {
      groups: [{ ...plane, machines: [{}, {}, { hasNode: false }] }],
      change: { groups: { plane: { replicas: 5 } } },
    },
    subjects: ['KubeadmControlPlane//plane'],
    text: { message: 'A preflight check holds it up: the control plane waits for plane-3 to be healthy.' },
    unless: 'that member is the one that goes',
    neighbour: { change: { groups: { plane: { replicas: 2 } }, deletes: ['Machine/plane-3'] } },
  },
  {
    ...ofWeb,
    kind: 'under-way/deletion',
    when: 'a group grows while a machine is being deleted',
    scenario: { groups: [{ name: 'web', machines: [{}, {}, { deleting: true }] }], change: scaleUp },
    params: { machines: ['web-3'] },
    text: {
      kind: 'under-way',
      message: 'Still being deleted, and counted until gone, so new machines may wait: web-3.',
    },
    unless: 'it shrinks',
    neighbour: { change: SCALE_DOWN },
  },
  {
    ...ofWeb,
    kind: 'under-way/rollout',
    when: 'a group is changed during a rollout',
    scenario: { groups: [{ name: 'web', machines: [{}, { outdated: true }] }], change: scaleUp },
    params: { outdated: 1 },
    text: {
      kind: 'under-way',
      message:
        'A rollout is still under way, with 1 machine to go. The count changes without waiting for it.',
    },
    unless: 'the change rolls it back',
    neighbour: { change: changeWeb({ image: 'old' }) },
  },
  {
    ...ofWeb,
    kind: 'on-delete',
    when: 'machines become outdated under OnDelete',
    scenario: { groups: [{ name: 'web', spec: ON_DELETE }], change: ROLLOUT },
    params: { outdated: 2 },
    text: {
      message: 'Leaves 2 machines outdated: under OnDelete, nothing is replaced until you delete a machine.',
    },
    unless: 'the group only scales',
    neighbour: { change: scaleUp },
  },
]);

test('groups that wait for the same reason share a prediction, which names them', () => {
  const groups = [2, 3, 2].map((machines, index) => ({
    name: 'abc'.charAt(index),
    machines,
    spec: ON_DELETE,
  }));
  const change = { groups: { a: { image: 'new' }, b: { image: 'new' }, c: { image: 'new' } } };
  expect(describeForesight(reviewOf({ groups, change }).foresight).predictions).toMatchObject([
    { subjects: ['a', 'c'], message: expect.stringMatching(/^a and c: Leaves 2 machines outdated/) },
    { subjects: ['b'], message: expect.stringMatching(/^b: Leaves 3 machines outdated/) },
  ]);
});
