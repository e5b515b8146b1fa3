// How MachineSets and control planes make their Machines and keep them in step.
import { CLONED_FROM_GROUP_KIND, CLONED_FROM_NAME, MACHINE_FINALIZER } from '@/sandbox/api/names';
import type { InPlaceSettings, Machine, MachineSpec, Reference, Template } from '@/sandbox/api/types';
import { randomName } from '@/sandbox/capi/names';
import {
  controlledBy,
  groupOf,
  type KubeObject,
  ownedBy,
  type TemplateMetadata,
} from '@/sandbox/kube/object';
import type { Draft, Store } from '@/sandbox/kube/store';

/** What an owner hands to each of its machines, old or new. */
export interface PropagatedFields {
  owner: KubeObject;
  metadata: TemplateMetadata;
  settings: InPlaceSettings;
}

export type TemplateContent = Pick<Draft, 'kind' | 'spec'> & { metadata?: TemplateMetadata };

type ImmutableMachineSpec = Omit<MachineSpec, keyof InPlaceSettings>;

export const referenceTo = ({ apiVersion, kind, metadata }: KubeObject): Reference => ({
  apiGroup: groupOf(apiVersion),
  kind,
  name: metadata.name,
});

export const inPlaceSettings = (spec: InPlaceSettings): InPlaceSettings => ({
  deletion: spec.deletion,
  minReadySeconds: spec.minReadySeconds,
  readinessGates: spec.readinessGates,
  taints: spec.taints,
});

const machineSettings = (spec: InPlaceSettings): InPlaceSettings => ({
  ...inPlaceSettings(spec),
  deletion: { nodeDeletionTimeoutSeconds: 10, ...spec.deletion },
});

export const clonedFrom = ({ apiVersion, kind, metadata }: KubeObject): Record<string, string> => ({
  [CLONED_FROM_NAME]: metadata.name,
  [CLONED_FROM_GROUP_KIND]: `${kind}.${groupOf(apiVersion)}`,
});

export function templateContentOf(template: Template): TemplateContent {
  const { metadata, spec } = template.spec.template;
  return {
    kind: template.kind.replace(/Template$/, ''),
    metadata: { ...metadata, annotations: { ...metadata?.annotations, ...clonedFrom(template) } },
    spec,
  };
}

function applyMachine(
  store: Store,
  from: PropagatedFields,
  name: string,
  identity: ImmutableMachineSpec,
  finalizers: string[],
): Promise<Machine> {
  const { owner, metadata, settings } = from;
  return store.apply<Machine>(`capi-${owner.kind.toLowerCase()}`, {
    kind: 'Machine',
    metadata: {
      ...metadata,
      name,
      namespace: owner.metadata.namespace,
      ownerReferences: [controlledBy(owner)],
      finalizers,
    },
    spec: { ...identity, ...machineSettings(settings) },
  });
}

export async function createMachine(
  store: Store,
  from: PropagatedFields,
  identity: Pick<MachineSpec, 'clusterName' | 'version' | 'failureDomain'> & { dataSecretName?: string },
  blueprints: { infrastructure: TemplateContent; bootstrap?: TemplateContent },
): Promise<void> {
  const { clusterName, version, failureDomain, dataSecretName } = identity;
  const name = randomName(from.owner.metadata.name);
  const created: KubeObject[] = [];

  async function stamp(content: TemplateContent): Promise<Reference> {
    const metadata = {
      name,
      namespace: from.owner.metadata.namespace,
      labels: { ...content.metadata?.labels, ...from.metadata.labels },
      annotations: content.metadata?.annotations,
      ownerReferences: [ownedBy(from.owner)],
    };
    const object = await store.create({ ...content, metadata });
    created.push(object);
    return referenceTo(object);
  }

  try {
    const infrastructureRef = await stamp(blueprints.infrastructure);
    const bootstrap = blueprints.bootstrap
      ? { configRef: await stamp(blueprints.bootstrap) }
      : { dataSecretName };
    const spec = { clusterName, version, failureDomain, infrastructureRef, bootstrap };
    await applyMachine(store, from, name, spec, [MACHINE_FINALIZER]);
  } catch (error) {
    for (const object of created) await store.delete(object);
    throw error;
  }
}

export function syncMachine(store: Store, from: PropagatedFields, machine: Machine): Promise<Machine> {
  const { clusterName, version, failureDomain, infrastructureRef, bootstrap: given } = machine.spec;
  const bootstrap = given.configRef ? { configRef: given.configRef } : given;
  const finalizers = machine.metadata.finalizers?.filter((name) => name === MACHINE_FINALIZER) ?? [];
  const identity = { clusterName, version, failureDomain, infrastructureRef, bootstrap };
  return applyMachine(store, from, machine.metadata.name, identity, finalizers);
}

/** A machine that is being deleted takes new timeouts, but no new labels or annotations. */
export function syncLeavingMachine(store: Store, from: PropagatedFields, machine: Machine): Promise<Machine> {
  return store.update(machine, ({ spec }) => Object.assign(spec, machineSettings(from.settings)));
}
