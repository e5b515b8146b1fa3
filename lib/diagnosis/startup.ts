/** Why a machine has no node yet. */
import { toComplaint, type Complaint } from '@/lib/capi/provider-machine';
import { findCondition } from '@/lib/kube/conditions';
import { NODE } from '@/lib/kube/node';
import { gist, PATIENCE, quote, type Evidence, type Observation } from './diagnosis';
import type { Facts, Patient } from './facts';

/** Cluster API's own stand-in for a provider that says nothing. */
const SAYS_NOTHING = / status\.(ready|initialization\.provisioned) is false$/;

/** The Machine mirrors only the provider's Ready, so it is asked only when the provider's object cannot be. */
function complaintOf({ provider, conditions }: Patient): Complaint | undefined {
  if (provider) return provider.complaint;
  const mirror = findCondition(conditions, 'InfrastructureReady');
  return mirror?.message && !SAYS_NOTHING.test(mirror.message) ? toComplaint(mirror) : undefined;
}

export function providerTrouble(patient: Patient): Observation | undefined {
  const { machine, ref, name, provider } = patient;
  const complaint = complaintOf(patient);
  const words = complaint?.message ?? complaint?.reason;
  if (!complaint || !words || (machine.providerID && !complaint.failed)) return undefined;
  const trouble = complaint.failed ? 'cannot create' : 'has not created';
  return {
    cause: 'provider',
    summary: `The provider ${machine.providerID ? 'reports a failure of' : trouble} ${name}: ${gist(words)}`,
    since: complaint.since ?? machine.createdAt,
    patienceMs: complaint.failed ? undefined : PATIENCE.machine,
    severity: complaint.failed ? 'error' : 'warning',
    blocks: !machine.nodeName,
    evidence: quote(provider ? machine.infrastructure : ref, [complaint]),
    nextStep:
      'Remove the cause on the platform. If it lies in the machine template, correct it in Group Configuration, which replaces this machine.',
  };
}

export function neverJoined(
  { machine, ref, name, conditions }: Patient,
  { nodes }: Facts,
): Observation | undefined {
  const infrastructure = findCondition(conditions, 'InfrastructureReady');
  const awaited = findCondition(conditions, 'NodeHealthy');
  const { providerID } = machine;
  // With the node there, or the cluster out of Cluster API's reach, the joining is not what has failed.
  if (!providerID || infrastructure?.status !== 'True' || nodes?.withProviderID(providerID)) return undefined;
  if (awaited?.reason === 'ConnectionDown') return undefined;
  const namesake = nodes?.named(name);
  const unmatched: Evidence[] = namesake
    ? [
        {
          on: 'workload',
          object: { ...NODE, name },
          lines: [`spec.providerID: ${namesake.providerID ?? 'not set'}`],
        },
      ]
    : [];
  return {
    cause: 'never-joined',
    summary: namesake
      ? `Node ${name} lacks the provider ID of its machine, so Cluster API does not see it`
      : `${name} was created, but its node never joined`,
    since: infrastructure.since ?? machine.createdAt,
    patienceMs: PATIENCE.machine,
    severity: 'warning',
    blocks: true,
    evidence: [...quote(ref, [infrastructure, awaited]), ...unmatched],
    nextStep: namesake
      ? 'Check the cloud controller manager, which sets the provider ID.'
      : "Read the bootstrap log and the kubelet's log on the machine's console, and check that it can reach the API server.",
  };
}
