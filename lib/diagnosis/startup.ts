/** Why a machine has no node yet. */
import { toComplaint, type Complaint } from '@/lib/capi/provider-machine';
import { findCondition } from '@/lib/kube/conditions';
import { NODE } from '@/lib/kube/node';
import { NORMAL_WAIT_MS, type DraftDiagnosis } from './diagnosis';
import { quoteConditions, type Evidence } from './evidence';
import type { DiagnosisInput, UnsettledMachine } from './input';

/** Cluster API's own stand-in for a provider that says nothing. */
const SAYS_NOTHING = / status\.(ready|initialization\.provisioned) is false$/;

/** The Machine mirrors only the provider's Ready, so it is asked only when the provider's object cannot be. */
function complaintOf({ provider, conditions }: UnsettledMachine): Complaint | undefined {
  if (provider) return provider.complaint;
  const mirror = findCondition(conditions, 'InfrastructureReady');
  return mirror?.message && !SAYS_NOTHING.test(mirror.message) ? toComplaint(mirror) : undefined;
}

export function providerTrouble(unsettled: UnsettledMachine): DraftDiagnosis | undefined {
  const { machine, ref, subjects, name, provider } = unsettled;
  const complaint = complaintOf(unsettled);
  const message = complaint?.message ?? complaint?.reason;
  if (!complaint || !message || (machine.providerID && !complaint.failed)) return undefined;
  const creating = complaint.failed ? 'provider/cannot-create' : 'provider/not-created';
  return {
    kind: machine.providerID ? 'provider/failed' : creating,
    subjects,
    params: { name, message },
    since: complaint.since ?? machine.createdAt,
    reportAfterMs: complaint.failed ? undefined : NORMAL_WAIT_MS.machine,
    severity: complaint.failed ? 'error' : 'warning',
    blocks: !machine.nodeName,
    evidence: quoteConditions(provider ? machine.infrastructure : ref, [complaint]),
  };
}

export function neverJoined(
  { machine, ref, subjects, name, conditions }: UnsettledMachine,
  { nodes }: DiagnosisInput,
): DraftDiagnosis | undefined {
  const infrastructure = findCondition(conditions, 'InfrastructureReady');
  const awaited = findCondition(conditions, 'NodeHealthy');
  const { providerID } = machine;
  // With the node there, or the cluster out of Cluster API's reach, the joining is not what has failed.
  if (!providerID || infrastructure?.status !== 'True' || nodes?.withProviderID(providerID)) return undefined;
  if (awaited?.reason === 'ConnectionDown') return undefined;
  const sameName = nodes?.named(name);
  const unmatched: Evidence[] = sameName
    ? [
        {
          on: 'workload',
          object: { ...NODE, name },
          details: [{ kind: 'field', path: 'spec.providerID', value: sameName.providerID ?? null }],
        },
      ]
    : [];
  return {
    kind: sameName ? 'never-joined/provider-id' : 'never-joined',
    subjects,
    params: { name },
    since: infrastructure.since ?? machine.createdAt,
    reportAfterMs: NORMAL_WAIT_MS.machine,
    severity: 'warning',
    blocks: true,
    evidence: [...quoteConditions(ref, [infrastructure, awaited]), ...unmatched],
  };
}
