/** The step at which a Machine's deletion stands, from whichever conditions its release writes. */
import { findCondition, type Condition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import { conditionsOf, CORE_GROUP } from './api';

export const SKIP_DRAIN = `machine.${CORE_GROUP}/exclude-node-draining`;
export const SKIP_VOLUME_WAIT = `machine.${CORE_GROUP}/exclude-wait-for-node-volume-detach`;
/** With this hook a KubeadmControlPlane removes the machine's etcd member. */
export const ETCD_HOOK = `pre-terminate.delete.hook.machine.${CORE_GROUP}/kcp-cleanup`;

/** The keys of the annotations that make a deletion wait at this step. */
export function hooksAmong(keys: string[], step: Step): string[] {
  return keys.filter((key) => key.startsWith(`${step}.delete.hook.machine.${CORE_GROUP}`)).sort();
}

/** In order. `reason` is that of the condition Deleting; `legacy` is False during the step before 1.9. */
const STEPS = [
  { step: 'pre-drain', reason: 'WaitingForPreDrainHook', legacy: 'PreDrainDeleteHookSucceeded' },
  { step: 'drain', reason: 'DrainingNode', legacy: 'DrainingSucceeded' },
  { step: 'volumes', reason: 'WaitingForVolumeDetach', legacy: 'VolumeDetachSucceeded' },
  { step: 'pre-terminate', reason: 'WaitingForPreTerminateHook', legacy: 'PreTerminateDeleteHookSucceeded' },
  { step: 'infrastructure', reason: 'WaitingForInfrastructureDeletion', legacy: 'InfrastructureReady' },
] as const;

type Step = (typeof STEPS)[number]['step'];

const CLOCKS: Partial<Record<Step, string>> = {
  drain: 'nodeDrainStartTime',
  volumes: 'waitForNodeVolumeDetachStartTime',
};

export interface Deletion {
  /** Missing at any other step, and before Cluster API has reported one. */
  step?: Step;
  /** When the step began, or the deletion where Cluster API keeps no clock for the step. */
  since: string;
  condition?: Condition;
  /** The annotations that hold a hook's step. */
  hooks: string[];
}

function currentStep(conditions: Condition[]): Pick<Deletion, 'step' | 'condition'> {
  const deleting = findCondition(conditions, 'Deleting');
  if (deleting)
    return { step: STEPS.find(({ reason }) => reason === deleting.reason)?.step, condition: deleting };
  // A step that was skipped or timed out stays False, so the last one counts.
  const unmet = STEPS.flatMap(({ step, legacy }) => {
    const condition = findCondition(conditions, legacy);
    const begun = step !== 'infrastructure' || condition?.reason?.startsWith('Delet');
    return condition?.status === 'False' && begun ? { step, condition } : [];
  });
  return unmet.at(-1) ?? {};
}

export function deletionOf(machine: KubeObject): Deletion | undefined {
  const { deletionTimestamp, annotations = {} } = machine.metadata;
  if (!deletionTimestamp) return undefined;
  const { step, condition } = currentStep(conditionsOf(machine));
  const clock = step && CLOCKS[step];
  const started = clock && stringAt(machine, ['status', 'deletion', clock]);
  return {
    step,
    since: started ?? (step && condition?.since) ?? deletionTimestamp,
    condition,
    hooks: step ? hooksAmong(Object.keys(annotations), step) : [],
  };
}
