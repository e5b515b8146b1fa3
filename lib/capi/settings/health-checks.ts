import { dequal as equal } from 'dequal';
import { isKind, isTopologyOwned, MACHINE_HEALTH_CHECK, type ApiVersion } from '@/lib/capi/api';
import { contractField, isHosted } from '@/lib/capi/control-plane/contract';
import { newMetadata } from '@/lib/capi/copy';
import { isTopology, type Group } from '@/lib/capi/group';
import { healthChecksOf, identityLabels, sharedWith } from '@/lib/capi/health-check';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import { joinApiVersion, type KubeObject } from '@/lib/kube/object';
import { listAt, numberAt, stringAt, valueAt, type Path } from '@/lib/base/path';
import { homeValue, setAtHome } from './home';
import { plainMaxInFlight, seconds } from './plain';
import { notOffered, type Editor, type Scope, type Setting } from './setting';
import type { HealthCheck } from './value-types';

type Field = Exclude<keyof HealthCheck, 'name'>;

/** The same below a MachineHealthCheck's `spec` and below a topology entry's block. */
const PATHS: Record<ApiVersion, Record<Field | 'timeout' | 'block' | 'enabled', Path>> = {
  v1beta2: {
    conditions: ['checks', 'unhealthyNodeConditions'],
    startupTimeout: ['checks', 'nodeStartupTimeoutSeconds'],
    maxUnhealthy: ['remediation', 'triggerIf', 'unhealthyLessThanOrEqualTo'],
    unhealthyRange: ['remediation', 'triggerIf', 'unhealthyInRange'],
    timeout: ['timeoutSeconds'],
    block: ['healthCheck'],
    enabled: ['healthCheck', 'enabled'],
  },
  v1beta1: {
    conditions: ['unhealthyConditions'],
    startupTimeout: ['nodeStartupTimeout'],
    maxUnhealthy: ['maxUnhealthy'],
    unhealthyRange: ['unhealthyRange'],
    timeout: ['timeout'],
    block: ['machineHealthCheck'],
    enabled: ['machineHealthCheck', 'enable'],
  },
};

/** Stands for the check that a topology entry defines. No object can have this name. */
export const TOPOLOGY_CHECK = 'ClusterClass topology';

function decode(name: string, { api }: Group, read: (path: Path) => unknown): HealthCheck {
  const paths = PATHS[api];
  return {
    name,
    conditions: listAt(read(paths.conditions), []).map((condition) => ({
      type: stringAt(condition, ['type']) ?? '',
      status: stringAt(condition, ['status']) ?? '',
      timeout: seconds.decode(valueAt(condition, paths.timeout)) ?? 0,
    })),
    startupTimeout: seconds.decode(read(paths.startupTimeout)) ?? null,
    maxUnhealthy: numberAt(read(paths.maxUnhealthy), []) ?? stringAt(read(paths.maxUnhealthy), []) ?? null,
    unhealthyRange: stringAt(read(paths.unhealthyRange), []) ?? null,
  };
}

/** The paths and values that turn `from` into `to`. */
function encodeChanges(group: Group, from: HealthCheck, to: HealthCheck): [Path, unknown][] {
  const paths = PATHS[group.api];
  const conditions = to.conditions.map(({ type, status, timeout }) => ({
    type,
    status,
    [String(paths.timeout[0])]: seconds.encode(timeout, group),
  }));
  const values: Record<Field, unknown> = {
    conditions: conditions.length > 0 ? conditions : undefined,
    startupTimeout: to.startupTimeout === null ? undefined : seconds.encode(to.startupTimeout, group),
    maxUnhealthy: to.maxUnhealthy ?? undefined,
    unhealthyRange: to.unhealthyRange ?? undefined,
  };
  return (Object.keys(values) as Field[])
    .filter((field) => !equal(from[field], to[field]))
    .map((field) => [paths[field], values[field]]);
}

export function readCheck(object: KubeObject, group: Group): HealthCheck {
  return decode(object.metadata.name, group, (path) => valueAt(object, ['spec', ...path]));
}

function topologyCheck(group: Group): { check: HealthCheck; on: boolean } {
  const { block, enabled } = PATHS[group.api];
  const check = decode(TOPOLOGY_CHECK, group, (path) => homeValue(group, [...block, ...path]));
  const on =
    isTopology(group) && homeValue(group, block) !== undefined && homeValue(group, enabled) !== false;
  return { check, on };
}

function setTopologySwitch(editor: Editor, on: boolean): void {
  const { home, api } = editor.group;
  editor.set(home.object, [...home.base, ...PATHS[api].enabled], on);
}

function writeTopologyCheck(editor: Editor, wanted: HealthCheck | undefined): void {
  const { check, on } = topologyCheck(editor.group);
  if (on !== !!wanted) setTopologySwitch(editor, !!wanted);
  for (const [path, value] of wanted ? encodeChanges(editor.group, check, wanted) : []) {
    setAtHome(editor, [...PATHS[editor.group.api].block, ...path], value);
  }
}

function ownChecks(scope: Scope): KubeObject[] {
  return healthChecksOf(scope).filter((object) => !isTopologyOwned(object));
}

/** Deletes a check that only this group has. A shared one goes on watching the others. */
function turnOff(editor: Editor, object: KubeObject): void {
  if (sharedWith(object, editor).length === 0) return editor.draft.remove(object);
  const path = ['spec', 'selector', 'matchExpressions'];
  const exclusions = Object.entries(identityLabels(editor.group)).map(([key, value]) =>
    value ? { key, operator: 'NotIn', values: [value] } : { key, operator: 'DoesNotExist' },
  );
  editor.set(object, path, [...listAt(object, path), ...exclusions]);
}

function createCheck(editor: Editor, name: string): KubeObject {
  const { group, changeId } = editor;
  const object = {
    apiVersion: joinApiVersion({ ...MACHINE_HEALTH_CHECK, version: group.api }),
    kind: MACHINE_HEALTH_CHECK.kind,
    metadata: newMetadata(name, { cluster: group.cluster, changeId }),
    spec: { clusterName: group.cluster.metadata.name, selector: { matchLabels: identityLabels(group) } },
  };
  editor.draft.create(object);
  return object;
}

/** A free name for a check that the group does not have yet. */
export function newCheckName({ group, objects }: Scope): string {
  if (isTopology(group)) return TOPOLOGY_CHECK;
  const taken = objects
    .filter((object) => isKind(object, MACHINE_HEALTH_CHECK))
    .map(({ metadata }) => metadata.name);
  let name = group.name;
  for (let attempt = 2; taken.includes(name); attempt++) name = `${group.name}-${attempt}`;
  return name;
}

export const healthChecks: Setting<HealthCheck[]> = {
  read(scope) {
    const { check, on } = topologyCheck(scope.group);
    return [...(on ? [check] : []), ...ownChecks(scope).map((object) => readCheck(object, scope.group))];
  },
  unsupported({ group }, snapshot) {
    if (group.role === 'pool' || isHosted(group)) return notOffered(group);
    // The contract does not make a control plane replace a machine that has failed its check.
    const repairs =
      group.home.layout !== 'otherControlPlane' ||
      contractField(['remediation', 'remediationStrategy'], group.object, snapshot.schemas[group.kind]);
    if (!repairs) return { code: 'no-remediation', kind: group.kind };
    const message = isTopology(group) ? undefined : snapshot.unreadable[MACHINE_HEALTH_CHECK.kind];
    return message ? { code: 'unreadable', message } : undefined;
  },
  write(editor, checks) {
    const wanted = (name: string): HealthCheck | undefined => checks.find((check) => check.name === name);
    const existing = ownChecks(editor);
    if (isTopology(editor.group)) writeTopologyCheck(editor, wanted(TOPOLOGY_CHECK));
    for (const object of existing.filter(({ metadata }) => !wanted(metadata.name))) turnOff(editor, object);
    for (const check of checks.filter(({ name }) => name !== TOPOLOGY_CHECK)) {
      const object =
        existing.find(({ metadata }) => metadata.name === check.name) ?? createCheck(editor, check.name);
      for (const [path, value] of encodeChanges(editor.group, readCheck(object, editor.group), check)) {
        editor.set(object, ['spec', ...path], value);
      }
    }
  },
};

export const maxInFlight: Setting<IntOrPercent | null> = {
  ...plainMaxInFlight,
  write(editor, value) {
    const wasOn = topologyCheck(editor.group).on;
    plainMaxInFlight.write(editor, value);
    // A v1beta2 entry keeps this inside its health check, whose mere presence turns the check on.
    if (!wasOn && topologyCheck(editor.group).on) setTopologySwitch(editor, false);
  },
};
