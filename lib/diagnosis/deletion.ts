/** Why a machine that is being deleted is still there. */
import { ETCD_HOOK, type Deletion } from '@/lib/capi/deletion';
import { volumesIn } from '@/lib/capi/messages';
import { NORMAL_WAIT_MS, type DraftDiagnosis } from './diagnosis';
import { heldDrain } from './drain';
import { conditionDetails, quoteConditions, type EvidenceDetail } from './evidence';
import type { DiagnosisInput, UnsettledMachine } from './input';
import type { DiagnosisKinds } from './kinds';
import { markOutOfService, skipVolumeWait } from './remedies';

function attachedVolumes(
  { machine, ref, subjects, name, node }: UnsettledMachine,
  { since, condition }: Deletion,
): DraftDiagnosis {
  return {
    kind: 'volume',
    subjects,
    params: { name, volumes: volumesIn(condition?.message) },
    since,
    reportAfterMs: NORMAL_WAIT_MS.controller,
    severity: 'info',
    blocks: true,
    evidence: quoteConditions(ref, [condition]),
    remedies: [...markOutOfService(node), skipVolumeWait(machine)],
  };
}

function waitingHooks(
  { ref, subjects, name }: UnsettledMachine,
  { since, condition, hooks }: Deletion,
  step: DiagnosisKinds['hook']['step'],
): DraftDiagnosis | undefined {
  if (hooks.length === 0) return undefined;
  // The control plane's own hook waits for all the others.
  const others = hooks.filter((hook) => hook !== ETCD_HOOK);
  const onlyEtcd = others.length === 0;
  const annotations = hooks.map((key): EvidenceDetail => ({ kind: 'annotation', key }));
  return {
    kind: onlyEtcd ? 'hook/etcd' : 'hook',
    subjects,
    params: { name, step, hooks: onlyEtcd ? hooks : others },
    since,
    reportAfterMs: onlyEtcd ? NORMAL_WAIT_MS.machine : NORMAL_WAIT_MS.controller,
    severity: 'warning',
    blocks: true,
    evidence: [
      { on: 'management', object: ref, details: [...conditionDetails([condition]), ...annotations] },
    ],
  };
}

function undeletedInfrastructure(
  unsettled: UnsettledMachine,
  { since, condition }: Deletion,
): DraftDiagnosis {
  const { machine, ref, subjects, name, provider } = unsettled;
  const complaint = provider?.complaint;
  const message = complaint?.failed ? (complaint.message ?? complaint.reason) : undefined;
  const evidence = [
    ...quoteConditions(machine.infrastructure, [complaint]),
    ...quoteConditions(ref, [condition]),
  ];
  const common = { subjects, since, severity: 'warning', blocks: true, evidence } as const;
  if (message)
    return {
      ...common,
      kind: 'provider/cannot-delete',
      params: { name, message },
      reportAfterMs: NORMAL_WAIT_MS.controller,
    };
  const params = { name, infrastructureKind: machine.infrastructure?.kind };
  return { ...common, kind: 'provider/not-deleted', params, reportAfterMs: NORMAL_WAIT_MS.machine };
}

export function heldDeletion(
  unsettled: UnsettledMachine,
  deletion: Deletion,
  input: DiagnosisInput,
): DraftDiagnosis | undefined {
  switch (deletion.step) {
    case 'drain':
      return heldDrain(unsettled, deletion, input);
    case 'volumes':
      return attachedVolumes(unsettled, deletion);
    case 'pre-drain':
    case 'pre-terminate':
      return waitingHooks(unsettled, deletion, deletion.step);
    case 'infrastructure':
      return undeletedInfrastructure(unsettled, deletion);
    default:
      return undefined;
  }
}
