// Which differences replace a machine. Each function answers with the reasons, in Cluster API's words.
import { flattenObject, omit, omitBy } from 'es-toolkit';
import { CLONED_FROM_GROUP_KIND, CLONED_FROM_NAME } from '@/sandbox/api/names';
import type { KubeadmControlPlane, Machine, MachineDeployment, MachineSet } from '@/sandbox/api/types';
import type { Scope } from '@/sandbox/capi/reconciler';
import { hasPassed } from '@/sandbox/kube/controller';
import { sameJson } from '@/sandbox/kube/json';
import { annotationOf, controllerOf, createdAt, type KubeObject } from '@/sandbox/kube/object';

export const DAY_MS = 86_400_000;

const stale = (templateKind = ''): string => `${templateKind.replace(/Template$/, '')} is not up-to-date`;

function restartedSince(object: KubeObject, after: string | undefined, { wakeAt }: Scope): boolean {
  return after !== undefined && hasPassed(Date.parse(after), wakeAt) && createdAt(object) < Date.parse(after);
}

export function whySetIsOutdated(set: MachineSet, deployment: MachineDeployment, scope: Scope): string[] {
  const [has, wants] = [set.spec.template.spec, deployment.spec.template.spec];
  return [
    has.version !== wants.version && `Version ${has.version}, ${wants.version} required`,
    !sameJson(has.bootstrap, wants.bootstrap) && stale(has.bootstrap.configRef?.kind ?? 'Bootstrap data'),
    !sameJson(has.infrastructureRef, wants.infrastructureRef) && stale(has.infrastructureRef.kind),
    has.failureDomain !== wants.failureDomain &&
      `Failure domain ${has.failureDomain ?? ''}, ${wants.failureDomain ?? ''} required`,
    restartedSince(set, deployment.spec.rollout?.after, scope) &&
      'MachineDeployment spec.rolloutAfter expired',
  ].filter((reason) => reason !== false);
}

const NOT_COMPARED = [
  'clusterConfiguration.dns',
  'joinConfiguration.discovery',
  'initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds',
  'joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds',
];

const isNotCompared = (_: unknown, path: string): boolean =>
  NOT_COMPARED.some((each) => path.startsWith(each));

/** The first member runs `kubeadm init`, and the others `kubeadm join`. Each gets only its own phase. */
export function memberConfig(spec: object, joins: boolean): object {
  return omit(spec as Record<string, unknown>, [joins ? 'initConfiguration' : 'joinConfiguration']);
}

function matchesConfig(has: object, wants: object): boolean {
  const same = (one: object, other: object): boolean =>
    sameJson(...([one, other].map((spec) => omitBy(flattenObject(spec), isNotCompared)) as [object, object]));
  if (!('initConfiguration' in has)) return same(has, memberConfig(wants, true));
  const asJoined = { ...memberConfig(has, true), joinConfiguration: has.initConfiguration };
  return same(asJoined, memberConfig(wants, true)) || same(has, memberConfig(wants, false));
}

export function whyMemberIsOutdated(machine: Machine, plane: KubeadmControlPlane, scope: Scope): string[] {
  const { version, rollout, kubeadmConfigSpec, machineTemplate } = plane.spec;
  const { apiGroup, kind, name } = machineTemplate.spec.infrastructureRef;
  const vm = scope.store.resolve(machine, machine.spec.infrastructureRef);
  const config = scope.store.resolve(machine, machine.spec.bootstrap.configRef);
  const origin = vm && `${annotationOf(vm, CLONED_FROM_GROUP_KIND)}/${annotationOf(vm, CLONED_FROM_NAME)}`;
  const expiry = Date.parse(machine.status?.certificatesExpiryDate ?? '');
  const renewal = expiry - (rollout?.before?.certificatesExpiryDays ?? NaN) * DAY_MS;
  return [
    !Number.isNaN(renewal) && hasPassed(renewal, scope.wakeAt) && 'Certificates will expire soon',
    restartedSince(machine, rollout?.after, scope) && 'KubeadmControlPlane spec.rolloutAfter expired',
    machine.spec.version !== version && `Version ${machine.spec.version}, ${version} required`,
    config !== undefined && !matchesConfig(config.spec ?? {}, kubeadmConfigSpec ?? {}) && stale(config.kind),
    vm !== undefined && origin !== `${kind}.${apiGroup}/${name}` && stale(vm.kind),
  ].filter((reason) => reason !== false);
}

/** Undefined for a machine that no MachineDeployment or control plane stands behind. */
export function whyMachineIsOutdated(machine: Machine, scope: Scope): string[] | undefined {
  const owner = scope.store.resolve(machine, controllerOf(machine));
  if (owner?.kind === 'KubeadmControlPlane')
    return whyMemberIsOutdated(machine, owner as KubeadmControlPlane, scope);
  const deployment = owner && scope.store.resolve<MachineDeployment>(owner, controllerOf(owner));
  return deployment && whySetIsOutdated(owner as MachineSet, deployment, scope);
}
