/** One look at a group, from the management cluster alone. */
import { mapValues, pick } from 'es-toolkit';
import { oncePer } from '@/lib/base/collections';
import { isFields, type Fields } from '@/lib/base/path';
import { findObject, KUBEADM_CONFIG_TEMPLATE } from '@/lib/capi/api';
import { blueprintOf } from '@/lib/capi/blueprint';
import { annotatedCapacity } from '@/lib/capi/capacity';
import { bootstrapRefOf, infrastructureRefOf, machinesOf, type Group } from '@/lib/capi/group';
import { hasMark, type Machine } from '@/lib/capi/machine';
import { readSettings } from '@/lib/capi/settings';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import type { SettingName } from '@/lib/capi/settings/values';
import { readyByMachines } from '@/lib/features/groups/fleet-row';
import { readinessOf } from '@/lib/features/history/ended-revisions';
import { isHarmless, withoutSecrets } from '@/lib/features/history/secret-variables';
import type { KubeObject } from '@/lib/kube/object';
import { digestOfItems } from '@/lib/plan/digest';
import type { Observation, SeenMachine } from './record';

/** These hold whatever someone has typed, which may be a secret. */
const FREE_FORM: SettingName[] = [
  'nodeAnnotations',
  'kubeletFlags',
  'template',
  'variables',
  'clusterVariables',
];
/** These are known even while a template is missing. */
const WITHOUT_TEMPLATES: SettingName[] = ['replicas', 'autoscaling', 'version'];

/** A short hash tells that the value has changed. */
const hidden = (value: unknown): string => `(hidden, ${digestOfItems([value]).slice(0, 4)})`;

function masked(value: unknown, name = ''): unknown {
  if (isHarmless(name, value)) return value;
  return isFields(value) && isHarmless(name, {}) && !('value' in value)
    ? mapValues(value, masked)
    : hidden(value);
}

function settingsOf(scope: Scope): Fields {
  const { group, objects } = scope;
  const settings = readSettings(scope);
  const bootstrap = bootstrapRefOf(group);
  const needed = [infrastructureRefOf(group), bootstrap?.kind === KUBEADM_CONFIG_TEMPLATE.kind && bootstrap];
  if (needed.some((ref) => ref && !findObject(objects, ref))) return pick(settings, WITHOUT_TEMPLATES);
  const script = settings.startupScript;
  return {
    ...settings,
    ...mapValues(pick(settings, FREE_FORM), (value) => masked(value)),
    // A change to a script is told by its number of lines.
    startupScript: script.replace(/.+/g, hidden(script)),
  };
}

/** As JSON has it, so that it equals what was stored. */
const asStored = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value)) as Value;

const cachedSettings = oncePer((objects: KubeObject[]) =>
  oncePer((group: Group) => asStored(settingsOf({ group, objects }))),
);

function see(machine: Machine, before: SeenMachine | undefined): SeenMachine {
  const { nodeName, ready, deletedAt, failedHealthCheck, outdated } = machine;
  const wasUp = before ? before.state !== 'starting' : !!nodeName;
  const isRepaired = failedHealthCheck || hasMark(machine, 'cluster.x-k8s.io/remediate-machine');
  const removalCause = isRepaired ? 'health-check' : outdated ? 'rollout' : undefined;
  return {
    node: nodeName,
    machineSet: machine.machineSet,
    state: deletedAt ? 'leaving' : ready ? 'ready' : wasUp ? 'down' : 'starting',
    // A deletion changes the conditions that told of its cause.
    removalCause: deletedAt ? (before?.removalCause ?? removalCause) : removalCause,
  };
}

export function observe(
  scope: Scope,
  machines: Machine[],
  stall: Observation['stall'],
  last?: Observation,
): Observation {
  const { group, objects } = scope;
  const seen = machinesOf(group, machines).map(
    (each) => [each.name, see(each, last?.machines[each.name])] as const,
  );
  return asStored({
    uid: group.object?.metadata.uid ?? '',
    machines: Object.fromEntries(seen),
    desired: desiredOf(group) ?? 0,
    ready: readyByMachines(group, machines) ?? 0,
    settings: { ...last?.settings, ...cachedSettings(objects)(group) },
    revision: {
      blueprint: withoutSecrets(blueprintOf(scope)),
      capacity: annotatedCapacity(group),
      ...readinessOf(scope, machines),
    },
    stall,
  });
}
