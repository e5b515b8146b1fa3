/** Why a machine that is being deleted is still there. */
import { ETCD_HOOK, type Deletion } from '@/lib/capi/deletion';
import { volumesIn } from '@/lib/capi/messages';
import { nameList } from '@/lib/text';
import { gist, PATIENCE, quote, type Observation } from './diagnosis';
import { heldDrain } from './drain';
import type { Facts, Patient } from './facts';
import { markOutOfService, skipVolumeWait } from './remedies';

function attachedVolumes({ machine, ref, name, node }: Patient, { since, condition }: Deletion): Observation {
  const volumes = volumesIn(condition?.message);
  const subject =
    volumes.length === 0 ? 'its volumes' : `volume${volumes.length > 1 ? 's' : ''} ${nameList(volumes, 3)}`;
  return {
    cause: 'volume',
    summary: `Deletion of ${name} waits for ${subject} to detach`,
    since,
    patienceMs: PATIENCE.moment,
    severity: 'info',
    blocks: true,
    evidence: quote(ref, [condition]),
    nextStep: "Check the node's VolumeAttachments and the CSI driver's controller, which does the detaching.",
    remedies: [...markOutOfService(node), skipVolumeWait(machine)],
  };
}

function waitingHooks(
  { ref, name }: Patient,
  { step, since, condition, hooks }: Deletion,
): Observation | undefined {
  // The control plane's own hook waits for all the others.
  const foreign = hooks.filter((hook) => hook !== ETCD_HOOK);
  const names = (foreign.length > 0 ? foreign : hooks).map((hook) => hook.replace(/.*\//, ''));
  if (names.length === 0) return undefined;
  const lines = [
    ...quote(ref, [condition]).flatMap((evidence) => evidence.lines),
    ...hooks.map((hook) => `Annotation ${hook}`),
  ];
  return {
    cause: 'hook',
    summary: `Deletion of ${name} waits for ${step} hook${names.length > 1 ? 's' : ''} ${nameList(names, 3)}`,
    since,
    patienceMs: foreign.length > 0 ? PATIENCE.moment : PATIENCE.machine,
    severity: 'warning',
    blocks: true,
    evidence: [{ on: 'management', object: ref, lines }],
    nextStep:
      foreign.length > 0
        ? "A hook has no timeout. Check the controller that set the annotation; if it is gone for good, remove the annotation in the Machine's YAML."
        : "Check the health of etcd and the log of the control plane's controller. Never remove this hook: it takes the machine's member out of etcd.",
  };
}

function undeletedInfrastructure(patient: Patient, { since, condition }: Deletion): Observation {
  const { machine, ref, name, provider } = patient;
  const complaint = provider?.complaint;
  const failure = complaint?.failed ? (complaint.message ?? complaint.reason) : undefined;
  return {
    cause: 'provider',
    summary: failure
      ? `The provider cannot delete ${name}: ${gist(failure)}`
      : `Deletion of ${name} waits for the provider to delete its ${machine.infrastructure?.kind ?? 'machine'}`,
    since,
    patienceMs: failure ? PATIENCE.moment : PATIENCE.machine,
    severity: 'warning',
    blocks: true,
    evidence: [...quote(machine.infrastructure, [complaint]), ...quote(ref, [condition])],
    nextStep:
      "Check the machine on the platform, and the log of the provider's controller. Removing the finalizer would leave the machine running.",
  };
}

export function heldDeletion(patient: Patient, deletion: Deletion, facts: Facts): Observation | undefined {
  switch (deletion.step) {
    case 'drain':
      return heldDrain(patient, deletion, facts);
    case 'volumes':
      return attachedVolumes(patient, deletion);
    case 'pre-drain':
    case 'pre-terminate':
      return waitingHooks(patient, deletion);
    case 'infrastructure':
      return undeletedInfrastructure(patient, deletion);
    default:
      return undefined;
  }
}
