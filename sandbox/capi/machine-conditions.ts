import { CONTROL_PLANE } from '@/sandbox/api/names';
import { type Infrastructure, isProvisioned, type Machine, type MachineSet } from '@/sandbox/api/types';
import type { DeletionWait } from '@/sandbox/capi/machine-deletion';
import { bullets, labelled } from '@/sandbox/capi/messages';
import { whyMachineIsOutdated } from '@/sandbox/capi/outdated';
import { v1beta1Condition, type ObservedStatus, type Scope } from '@/sandbox/capi/reconciler';
import { activity, type Condition, condition, conditionOf, isTrue } from '@/sandbox/kube/conditions';
import { hasPassed } from '@/sandbox/kube/controller';
import type { Node } from '@/sandbox/kube/core';
import { controllerOf, labelOf } from '@/sandbox/kube/object';

export interface ObservedMachine {
  vm: Infrastructure | undefined;
  node: Node | undefined;
  wait: DeletionWait | undefined;
}

const COMPONENTS = ['APIServer', 'ControllerManager', 'Scheduler', 'Etcd'];

function bootstrapReady({ spec }: Machine): Condition {
  const { configRef, dataSecretName } = spec.bootstrap;
  if (dataSecretName)
    return condition('BootstrapConfigReady', true, configRef ? 'Ready' : 'DataSecretProvided');
  const message = `${configRef?.kind} status.initialization.dataSecretCreated is false`;
  return condition('BootstrapConfigReady', false, 'NotReady', message);
}

function infrastructureReady({ spec }: Machine, vm: Infrastructure | undefined): Condition {
  const type = 'InfrastructureReady';
  const { kind } = spec.infrastructureRef;
  if (!vm && spec.providerID) return condition(type, false, 'Deleted', `${kind} has been deleted`);
  if (!vm) return condition(type, false, 'DoesNotExist', `${kind} does not exist`);
  const own = conditionOf(vm, 'Ready');
  if (own?.status === 'False') return condition(type, false, own.reason || 'NotReady', own.message);
  if (isProvisioned(vm)) return condition(type, true, 'Ready');
  return condition(type, false, 'NotReady', `${kind} status.initialization.provisioned is false`);
}

function nodeCondition(
  type: 'NodeReady' | 'NodeHealthy',
  machine: Machine,
  node: Node | undefined,
): Condition {
  const { providerID, infrastructureRef } = machine.spec;
  const joined = machine.status?.nodeRef?.name;
  if (!node && joined) return condition(type, false, 'NodeDeleted', `Node ${joined} has been deleted`);
  if (!node) {
    const awaited = providerID
      ? `a Node with spec.providerID ${providerID} to exist`
      : `${infrastructureRef.kind} to report spec.providerID`;
    return condition(type, undefined, 'InspectionFailed', `Waiting for ${awaited}`);
  }
  const faults = (node.status?.conditions ?? []).filter((each) =>
    each.type === 'Ready'
      ? each.status !== 'True'
      : type === 'NodeHealthy' && each.type.endsWith('Pressure') && each.status !== 'False',
  );
  if (faults.length === 0) return condition(type, true, type);
  const message = bullets(
    faults.map((each) => `Node.${each.type}: ${each.message || `Condition is ${each.status}`}`),
  );
  return faults.every(({ status }) => status === 'Unknown')
    ? condition(type, undefined, `${type}Unknown`, message)
    : condition(type, false, type.replace('Node', 'NodeNot'), message);
}

export function componentConditions(node: Node | undefined): Condition[] {
  const up = isTrue(node, 'Ready');
  const report = (type: string, reason: string): Condition =>
    up ? condition(type, true, reason) : condition(type, undefined, 'InspectionFailed', 'Node is not Ready');
  return [
    ...COMPONENTS.map((name) => report(`${name}PodHealthy`, 'Running')),
    report('EtcdMemberHealthy', 'Healthy'),
  ];
}

function gatesOf(machine: Machine): Condition[] {
  return (machine.spec.readinessGates ?? []).map(({ conditionType, polarity }) => {
    const found = conditionOf(machine, conditionType);
    const met = found && found.status === (polarity === 'Negative' ? 'False' : 'True');
    return condition(conditionType, met, '', found?.message ?? 'Condition not yet reported');
  });
}

function readiness(parts: Condition[], wait: DeletionWait | undefined): Condition {
  if (wait) {
    return condition(
      'Ready',
      false,
      'NotReady',
      `* Deleting: Machine deletion in progress, stage: ${wait.reason}`,
    );
  }
  const unmet = parts.filter(({ status }) => status !== 'True');
  if (unmet.length === 0) return condition('Ready', true, 'Ready');
  const message = bullets(unmet.map((part) => labelled(part.type, part.message)));
  return unmet.some(({ status }) => status === 'False')
    ? condition('Ready', false, 'NotReady', message)
    : condition('Ready', undefined, 'ReadyUnknown', message);
}

function availability(machine: Machine, ready: Condition, scope: Scope): Condition {
  if (ready.status !== 'True') return condition('Available', false, 'NotReady');
  // In v1beta1 only the MachineSet has the field.
  const owner = controllerOf(machine);
  const set = owner?.kind === 'MachineSet' ? scope.store.resolve<MachineSet>(machine, owner) : undefined;
  const seconds = machine.spec.minReadySeconds ?? set?.spec.template.spec.minReadySeconds ?? 0;
  const since = isTrue(machine, 'Ready') ? conditionOf(machine, 'Ready')?.lastTransitionTime : undefined;
  return hasPassed((since ? Date.parse(since) : Date.now()) + seconds * 1000, scope.wakeAt)
    ? condition('Available', true, 'Available')
    : condition('Available', false, 'WaitingForMinReadySeconds');
}

export function upToDate(machine: Machine, scope: Scope): Condition[] {
  const reasons = whyMachineIsOutdated(machine, scope);
  if (!reasons) return [];
  const fresh = reasons.length === 0;
  return [condition('UpToDate', fresh, fresh ? 'UpToDate' : 'NotUpToDate', bullets(reasons))];
}

export function machineConditions(
  machine: Machine,
  { vm, node, wait }: ObservedMachine,
  scope: Scope,
): ObservedStatus {
  const bootstrap = bootstrapReady(machine);
  const infrastructure = infrastructureReady(machine, vm);
  const healthy = nodeCondition('NodeHealthy', machine, node);
  const checked = conditionOf(machine, 'HealthCheckSucceeded');
  const ready = readiness(
    [bootstrap, infrastructure, healthy, ...(checked ? [checked] : []), ...gatesOf(machine)],
    wait,
  );
  const draining = wait?.reason === 'DrainingNode';
  const drained = condition('DrainingSucceeded', !draining, 'Draining', wait?.message);
  // v1beta1's Ready does not look at the node.
  const legacyReady =
    [drained, infrastructure, bootstrap].find(({ status }) => status !== 'True') ?? bootstrap;
  return {
    conditions: [
      availability(machine, ready, scope),
      ready,
      ...upToDate(machine, scope),
      bootstrap,
      infrastructure,
      healthy,
      nodeCondition('NodeReady', machine, node),
      ...(labelOf(machine, CONTROL_PLANE) === undefined ? [] : componentConditions(node)),
      ...(scope.apiVersion === 'v1beta2' ? [activity('Updating', false)] : []),
      wait ? condition('Deleting', true, wait.reason, wait.message) : activity('Deleting', false),
    ],
    legacyConditions: [
      { ...legacyReady, type: 'Ready' },
      { ...bootstrap, type: 'BootstrapReady' },
      infrastructure,
      healthy,
      ...(draining || machine.status?.deletion?.nodeDrainStartTime ? [drained] : []),
    ].map((each) => v1beta1Condition(each, 'Info')),
  };
}
