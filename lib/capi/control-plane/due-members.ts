/** Which of its machines a KubeadmControlPlane replaces, by the comparisons that its controller makes. */
import { dequal as equal } from 'dequal';
import { differences } from '@/lib/base/differences';
import { fieldsAt, numberAt, stringAt, valueAt, withValue, type Fields, type Path } from '@/lib/base/path';
import { findObject, KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import { infrastructureRefOf, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { Scope } from '@/lib/capi/settings/setting';
import { version } from '@/lib/capi/settings/topology';

const CLONED_FROM = 'cluster.x-k8s.io/cloned-from-name';
const DAY_MS = 86_400_000;

type Phase = 'initConfiguration' | 'joinConfiguration';

/** These reach the running cluster or only the next machine that joins, or the controller sets them itself. */
const NEVER_ROLLS: Path[] = [
  ['clusterConfiguration', 'dns'],
  ['clusterConfiguration', 'controlPlaneEndpoint'],
  ['clusterConfiguration', 'apiServer', 'timeoutForControlPlane'],
  ['clusterConfiguration', 'featureGates', 'ControlPlaneKubeletLocalMode'],
  ['node', 'discovery'],
  ['node', 'timeouts', 'controlPlaneComponentHealthCheckSeconds'],
];

const DEFAULTS: [Path, string][] = [
  [['format'], 'cloud-config'],
  [['node', 'nodeRegistration', 'imagePullPolicy'], 'IfNotPresent'],
];

/** What one machine takes from a kubeadm configuration. The settings of its phase are under `node`. */
function comparedPart(config: unknown, phase: Phase): Fields {
  const { initConfiguration, joinConfiguration, ...common } = fieldsAt(config, []) ?? {};
  const { controlPlane, bootstrapTokens, localAPIEndpoint, ...node } = fieldsAt(config, [phase]) ?? {};
  const endpoint = localAPIEndpoint ?? valueAt(controlPlane, ['localAPIEndpoint']);
  const defaulted = DEFAULTS.reduce<Fields>(
    (part, [path, value]) => withValue(part, path, valueAt(part, path) ?? value),
    { ...common, node: { ...node, endpoint } },
  );
  return NEVER_ROLLS.reduce((part, path) => withValue(part, path, undefined), defaulted);
}

function wantedBy(scope: Scope, phase: Phase): Fields {
  return {
    version: version.read(scope),
    template: infrastructureRefOf(scope.group)?.name,
    config: comparedPart(valueAt(scope.group.object, ['spec', 'kubeadmConfigSpec']), phase),
  };
}

/** `undefined` where its KubeadmConfig or its provider's object is not among the objects. */
function madeFrom(machine: Machine, { objects }: Scope): { phase: Phase; has: Fields } | undefined {
  const config = findObject(objects, machine.bootstrap)?.spec;
  const template = stringAt(findObject(objects, machine.infrastructure), [
    'metadata',
    'annotations',
    CLONED_FROM,
  ]);
  if (!config || !template) return undefined;
  const phase = valueAt(config, ['joinConfiguration']) ? 'joinConfiguration' : 'initConfiguration';
  return { phase, has: { version: machine.version, template, config: comparedPart(config, phase) } };
}

function isDue(machine: Machine, before: Scope, after: Scope): boolean {
  const made = madeFrom(machine, before);
  const fits = (phase: Phase): boolean => {
    const [old, next] = [wantedBy(before, phase), wantedBy(after, phase)];
    // An up-to-date machine is what the old spec asks for, whatever the controller has added to its copy.
    if (!machine.outdated && phase === (made?.phase ?? phase))
      return differences(old, next).every(isEmptyEdit);
    return !!made && differences(made.has, next).every(isEmptyEdit);
  };
  // The machine that began the cluster stays while it matches either phase.
  return !fits('joinConfiguration') && !(made?.phase === 'initConfiguration' && fits('initConfiguration'));
}

/** An empty list or object means the same as none. */
function isEmptyEdit({ before, after }: { before: unknown; after: unknown }): boolean {
  return [before, after].every((value) => value === undefined || equal(value, []) || equal(value, {}));
}

function renewalDaysOf({ group: { object } }: Scope): number | undefined {
  return (
    numberAt(object, ['spec', 'rollout', 'before', 'certificatesExpiryDays']) ??
    numberAt(object, ['spec', 'rolloutBefore', 'certificatesExpiryDays'])
  );
}

function needsRenewal({ certificatesExpireAt = '' }: Machine, scope: Scope, now: number): boolean {
  return now + (renewalDaysOf(scope) ?? NaN) * DAY_MS > Date.parse(certificatesExpireAt);
}

export function isKubeadmControlPlane({ kind, object }: Group): boolean {
  return !!object && kind === KUBEADM_CONTROL_PLANE.kind;
}

/** `undefined` when the change leaves all that the controller compares as it is. */
export function dueMembers(
  before: Scope,
  after: Scope,
  machines: Machine[],
  now: number,
): Machine[] | undefined {
  const triggersOf = (scope: Scope): unknown[] => [
    renewalDaysOf(scope),
    wantedBy(scope, 'initConfiguration'),
    wantedBy(scope, 'joinConfiguration'),
  ];
  if (equal(triggersOf(before), triggersOf(after))) return undefined;
  return machines.filter((machine) => needsRenewal(machine, after, now) || isDue(machine, before, after));
}
