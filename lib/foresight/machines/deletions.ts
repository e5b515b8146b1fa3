/** Machines that are being deleted already: what each waits for, and which of them a plan lets go. */
import { dequal as equal } from 'dequal';
import { ANNOTATION, MACHINE } from '@/lib/capi/api';
import { ETCD_HOOK, hooksAmong, SKIP_DRAIN, SKIP_VOLUME_WAIT } from '@/lib/capi/deletion';
import { hasMark, type Machine } from '@/lib/capi/machine';
import { isFrozen, standstillOf } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import { readMetadata } from '@/lib/capi/settings/home';
import type { Scope } from '@/lib/capi/settings/setting';
import type { ObjectRef } from '@/lib/kube/object';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';
import { givesUpNode, podsHolding, writesHeldPod } from './held-drains';
import type { Situation } from './situation';

export type DeletionHold =
  | { kind: 'paused' | 'volumes' | 'infrastructure' }
  | { kind: 'hook'; hooks: string[] }
  | { kind: 'drain'; pods: Subject[] };

const TIMEOUTS = { drain: 'nodeDrainTimeout', volumes: 'nodeVolumeDetachTimeout' } as const;

/** The limit that the group sets for the step at which the deletion stands. */
function timeoutOf({ unsettled }: Machine, scope: Scope | undefined): number {
  const step = unsettled?.deletion?.step;
  return (
    (scope && (step === 'drain' || step === 'volumes') && SETTINGS[TIMEOUTS[step]].read(scope)) || Infinity
  );
}

/** Without its finalizers, an object that is being deleted goes whatever its controller waits for. */
function losesFinalizers(ref: Pick<ObjectRef, 'kind' | 'name'> | undefined, writes: Write[]): boolean {
  return writes.some(
    ({ before, after }) =>
      before?.kind === ref?.kind &&
      before?.metadata.name === ref?.name &&
      before?.metadata.finalizers?.length &&
      after &&
      !after.metadata.finalizers?.length,
  );
}

function isForcedOut({ name }: Machine, { writes }: Situation): boolean {
  return losesFinalizers({ kind: MACHINE.kind, name }, writes);
}

function hookHold({ marks = [] }: Machine, step: 'pre-drain' | 'pre-terminate'): DeletionHold | undefined {
  // The control plane lifts its own hook once the others have gone.
  const hooks = hooksAmong(marks, step).filter((hook) => hook !== ETCD_HOOK);
  return hooks.length > 0 ? { kind: 'hook', hooks } : undefined;
}

/** What the deletion waits for at its present step. The steps after it are expected to pass, as in any deletion. */
export function deletionHoldOf(machine: Machine, situation: Situation): DeletionHold | undefined {
  const { groups, writes } = situation;
  if (isForcedOut(machine, situation)) return undefined;
  if (hasMark(machine, ANNOTATION.paused) || groups.some(({ cluster }) => isFrozen(cluster)))
    return { kind: 'paused' };
  const step = machine.unsettled?.deletion?.step ?? (machine.nodeName ? 'pre-drain' : 'pre-terminate');
  switch (step) {
    case 'pre-drain':
    case 'pre-terminate':
      return hookHold(machine, step);
    case 'drain': {
      const pods = hasMark(machine, SKIP_DRAIN) ? [] : podsHolding(machine, situation);
      return pods.length > 0 ? { kind: step, pods: pods.map((pod) => subjectFor('Pod', pod)) } : undefined;
    }
    case 'volumes':
      return hasMark(machine, SKIP_VOLUME_WAIT) || givesUpNode(machine, writes) ? undefined : { kind: step };
    case 'infrastructure':
      return losesFinalizers(machine.infrastructure, writes) ? undefined : { kind: step };
  }
}

/** A deleting machine in one situation, with its group if it has one. */
export interface DeletingMachine {
  machine: Machine;
  scope?: Scope;
  situation: Situation;
}

function isHelpedAlong(before: Machine, after: Machine, { writes }: Situation): boolean {
  return !equal(before.marks, after.marks) || writesHeldPod(after, writes);
}

export function isFreed(before: DeletingMachine, after: DeletingMachine): boolean {
  const [old, next] = [before, after].map(({ machine, situation }) => deletionHoldOf(machine, situation));
  // To skip a step that would have passed in time also ends it.
  if (!next) return !!old || isHelpedAlong(before.machine, after.machine, after.situation);
  // Of all a group's settings, only its timeouts still reach a machine that is being deleted.
  const reaches = after.scope && next.kind !== 'paused' && !standstillOf(after.scope, after.situation.now);
  return !!reaches && timeoutOf(after.machine, after.scope) < timeoutOf(before.machine, before.scope);
}

/** Whether the pods that are still on its node die with the machine. */
export function goesUndrained({ machine, scope, situation }: DeletingMachine): boolean {
  const { step, since = '' } = machine.unsettled?.deletion ?? {};
  if (hasMark(machine, SKIP_DRAIN) || isForcedOut(machine, situation)) return true;
  if (step === 'drain') return Date.parse(since) + timeoutOf(machine, scope) * 1000 <= situation.now;
  if (machine.deletedAt) return !!step && step !== 'pre-drain';
  return !!scope && SKIP_DRAIN in readMetadata(scope.group, { of: 'machines', map: 'annotations' });
}

export function awaitsVolumes(machine: Machine, scope: Scope): boolean {
  const skips =
    hasMark(machine, SKIP_VOLUME_WAIT) ||
    SKIP_VOLUME_WAIT in readMetadata(scope.group, { of: 'machines', map: 'annotations' });
  return !skips && !SETTINGS.nodeVolumeDetachTimeout.read(scope);
}

export interface HeldDeletion {
  machine: Machine;
  hold: DeletionHold;
}

/** Those of today's `deleting` machines that the plan tries to help along, and that go on waiting. */
export function holdsLeft(deleting: Machine[], after: Situation, groupGoes: boolean): HeldDeletion[] {
  return deleting.flatMap((today) => {
    const machine = after.machines.find(({ uid }) => uid === today.uid) ?? today;
    const isTried = groupGoes || isHelpedAlong(today, machine, after);
    const hold = isTried && deletionHoldOf(machine, after);
    return hold ? { machine, hold } : [];
  });
}
