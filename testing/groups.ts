import { type Hold, SIMULATE } from '@/sandbox/annotations';
import { CLUSTER_NAME, DEPLOYMENT_NAME, PAUSED, REVISION } from '@/sandbox/api/names';
import { GROUPS } from '@/sandbox/crds/define';
import { tolerate } from '@/sandbox/kube/client';
import { mergeInto } from '@/sandbox/kube/json';
import { annotationOf, controllerOf } from '@/sandbox/kube/object';
import { SMALL } from '@/sandbox/seed/shapes';
import { VERSION, vsphereMachine } from '@/sandbox/seed/templates';
import { waitFor } from '@/sandbox/wait';
import { PATIENCE } from '@/scripts/lib/patience.js';
import type { Json, Stored } from '@/testing/admin-client';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

interface ObjectRef {
  apiVersion: string;
  kind: string;
  name: string;
}

export interface GroupOptions {
  /** Unique by default. */
  name?: string;
  /** 1 by default. A group of 0 costs nothing, and is enough to test what gets stored. */
  replicas?: number;
  /** The machine template; `spec` is its `spec.template.spec`. By default vSphere with 2 CPUs and 8 GiB. */
  template?: { apiVersion?: string; kind?: string; spec: object };
  /** Merged into the `spec.template.spec` of the KubeadmConfigTemplate, in the flavour's version. */
  bootstrap?: object;
  /** Merged into the MachineDeployment before it is created, in the flavour's version. Null removes a field. */
  patch?: object;
}

export interface TestGroup extends ObjectRef {
  namespace: string;
  template: ObjectRef;
  bootstrap: ObjectRef;
}

/** A group, or the name of a MachineDeployment of `sandbox.cluster`. */
type GroupLike = string | { name: string };

const nameOf = (group: GroupLike) => (typeof group === 'string' ? group : group.name);

/** Real objects are larger and take longer, and asking as often would starve their controllers. */
const waitOn = <T>(what: string, check: () => Promise<T>) =>
  waitFor(what, check, PATIENCE > 1 ? 2_000 : undefined);

export const coreOf = (sandbox: TestSandbox) => `${GROUPS.core}/${sandbox.apiVersion}`;

/** The spec of the default machine template, to spread into one of a test's own. */
export const VSPHERE_SPEC = vsphereMachine(SMALL);

/** Makes a MachineDeployment and its two templates in `sandbox.cluster`. It does not wait for machines. */
export async function createGroup(sandbox: TestSandbox, options: GroupOptions = {}): Promise<TestGroup> {
  const { name = unique('group'), replicas = 1 } = options;
  const { name: clusterName, namespace } = sandbox.cluster;
  const metadata = { name, namespace, labels: { [CLUSTER_NAME]: clusterName } };

  async function createTemplate(apiVersion: string, kind: string, spec: unknown): Promise<ObjectRef> {
    await sandbox.management.create({ apiVersion, kind, metadata, spec: { template: { spec } } });
    return { apiVersion, kind, name };
  }
  const reference = ({ apiVersion, kind }: ObjectRef) =>
    sandbox.apiVersion === 'v1beta1'
      ? { apiVersion, kind, name, namespace }
      : { apiGroup: apiVersion.split('/')[0], kind, name };

  const template = await createTemplate(
    options.template?.apiVersion ?? `${GROUPS.infrastructure}/${sandbox.apiVersion}`,
    options.template?.kind ?? 'VSphereMachineTemplate',
    options.template?.spec ?? VSPHERE_SPEC,
  );
  const bootstrap = await createTemplate(
    `${GROUPS.bootstrap}/${sandbox.apiVersion}`,
    'KubeadmConfigTemplate',
    mergeInto(
      { joinConfiguration: { nodeRegistration: { name: '{{ local_hostname }}' } } },
      options.bootstrap ?? {},
    ),
  );
  const machine = {
    clusterName,
    version: VERSION,
    infrastructureRef: reference(template),
    bootstrap: { configRef: reference(bootstrap) },
  };
  const type = { apiVersion: coreOf(sandbox), kind: 'MachineDeployment' };
  const spec = { clusterName, replicas, selector: {}, template: { spec: machine } };
  await sandbox.management.create(mergeInto({ ...type, metadata, spec }, options.patch ?? {}) as Stored);
  await waitForReconcile(sandbox, name);
  return { ...type, name, namespace, template, bootstrap };
}

export const getGroup = (sandbox: TestSandbox, group: GroupLike): Promise<Stored> =>
  sandbox.management.get(coreOf(sandbox), 'MachineDeployment', nameOf(group));

export const patchGroup = (sandbox: TestSandbox, group: GroupLike, patch: object): Promise<Stored> =>
  sandbox.management.patch(coreOf(sandbox), 'MachineDeployment', nameOf(group), patch);

/** In order of name. A machine's node has the machine's name. */
export const machinesOf = (sandbox: TestSandbox, group: GroupLike): Promise<Stored[]> =>
  sandbox.management.list(coreOf(sandbox), 'Machine', {
    labelSelector: `${DEPLOYMENT_NAME}=${nameOf(group)}`,
  });

export const machineNames = async (sandbox: TestSandbox, group: GroupLike): Promise<string[]> =>
  (await machinesOf(sandbox, group)).map(({ metadata }) => metadata.name);

/** The machine template that the group uses now. */
export async function currentTemplate(sandbox: TestSandbox, group: TestGroup): Promise<Stored> {
  const { name } = (await getGroup(sandbox, group)).spec.template.spec.infrastructureRef;
  return sandbox.management.get(group.template.apiVersion, group.template.kind, name);
}

/** A v1beta2 condition, wherever the object's version keeps those. */
export const conditionOf = (object: Stored, type: string): Json =>
  (object.status?.v1beta2 ?? object.status)?.conditions?.find((each: Json) => each.type === type);

/** Resolves when the controller has seen the group's latest spec. */
async function waitForReconcile(sandbox: TestSandbox, name: string): Promise<void> {
  await waitOn(`the controller to see ${name}`, async () => {
    const group = await getGroup(sandbox, name);
    return conditionOf(group, 'Paused')?.observedGeneration === group.metadata.generation;
  });
}

export async function newestSetOf(sandbox: TestSandbox, group: GroupLike): Promise<string | undefined> {
  const labelSelector = `${DEPLOYMENT_NAME}=${nameOf(group)}`;
  const sets = await sandbox.management.list(coreOf(sandbox), 'MachineSet', { labelSelector });
  const revisionOf = (set: Stored) => Number(annotationOf(set, REVISION));
  return sets.sort((a, b) => revisionOf(b) - revisionOf(a))[0]?.metadata.name;
}

/** Resolves with the group's machines once it has just the number requested, all up to date and schedulable. */
export function waitForReady(sandbox: TestSandbox, group: GroupLike): Promise<Stored[]> {
  return waitOn(`${nameOf(group)} to be ready`, async () => {
    const { metadata, spec, status } = await getGroup(sandbox, group);
    const { replicas, availableReplicas, upToDateReplicas } = { ...status, ...status?.v1beta2 };
    const counted = [replicas, availableReplicas, upToDateReplicas].every((count) => count === spec.replicas);
    if (!counted || status.observedGeneration !== metadata.generation)
      throw new Error(JSON.stringify(status));
    const machines = await machinesOf(sandbox, group);
    // The real controller's counters lag for a moment after it has seen a change.
    const newest = machines.length > 0 && (await newestSetOf(sandbox, group));
    for (const machine of machines) {
      if (controllerOf(machine)?.name !== newest) throw new Error(`${machine.metadata.name} is outdated`);
      const node = await sandbox.workload.get('v1', 'Node', machine.status.nodeRef.name);
      const starting = node.spec.taints?.some(({ key }: Json) => key === 'node.kubernetes.io/not-ready');
      if (starting || machine.metadata.deletionTimestamp)
        throw new Error(`${node.metadata.name} is not ready`);
    }
    if (machines.length !== spec.replicas) throw new Error(`it has ${machines.length} machines`);
    return machines;
  });
}

/** Deletes a group and the templates that it was made with, whatever holds its machines, and waits for it. */
export async function deleteGroup(sandbox: TestSandbox, group: TestGroup): Promise<void> {
  const { management } = sandbox;
  async function free() {
    const annotations = { 'machine.cluster.x-k8s.io/exclude-node-draining': '', [SIMULATE.hold]: 'none' };
    for (const machine of await machinesOf(sandbox, group))
      await annotateMachine(sandbox, machine.metadata.name, { ...annotations, [PAUSED]: null }).catch(
        tolerate(404),
      );
  }
  // First, because a drain that has begun is looked at again only after 20 seconds by the real controller.
  await free();
  await management.delete(group.apiVersion, group.kind, group.name);
  await waitOn(`${group.name} to be gone`, async () => {
    if (!(await management.find(group.apiVersion, group.kind, group.name))) return true;
    await patchGroup(sandbox, group, { metadata: { annotations: { [PAUSED]: null } } });
    await free();
    return false;
  });
  for (const { apiVersion, kind, name } of [group.template, group.bootstrap]) {
    await management.delete(apiVersion, kind, name);
  }
}

/** Null removes an annotation. */
export const annotateMachine = (
  sandbox: TestSandbox,
  name: string,
  annotations: Record<string, string | null>,
) => sandbox.management.patch(coreOf(sandbox), 'Machine', name, { metadata: { annotations } });

/**
 * A patch, for `createGroup` or `patchGroup`, that makes the provider wait before a step, or fail with a message,
 * for every machine of the group that has not passed that step. An empty fault lets them go on.
 */
export function providerFault({ hold, error }: { hold?: Hold; error?: string }): object {
  // Overwritten, not removed: Cluster API leaves an annotation on an infrastructure machine that it has only just made.
  const annotations = { [SIMULATE.hold]: hold ?? 'none', [SIMULATE.provisionError]: error ?? '' };
  return { spec: { template: { metadata: { annotations } } } };
}

/** Sets a node's Ready condition, as if it had been so for `forSeconds`. Unknown also stops its kubelet. */
export async function setNodeReady(
  { workload }: TestSandbox,
  name: string,
  status: 'True' | 'False' | 'Unknown',
  forSeconds = 0,
): Promise<void> {
  await workload.patch('v1', 'Node', name, { metadata: { annotations: { [SIMULATE.nodeReady]: status } } });
  await waitOn(`${name} to report ${status}`, async () => {
    return conditionOf(await workload.get('v1', 'Node', name), 'Ready').status === status;
  });
  if (forSeconds === 0) return;
  const conditions = [{ type: 'Ready', lastTransitionTime: new Date(Date.now() - forSeconds * 1000) }];
  const type = 'application/strategic-merge-patch+json';
  await workload.raw('PATCH', `/api/v1/nodes/${name}/status`, { status: { conditions } }, type);
}
