/** Watches what a change does in the cluster. It knows nothing of how reviews are made. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Machine, MachineDeployment } from '@/sandbox/api/types';
import { ApiError } from '@/sandbox/kube/client';
import { isTrue } from '@/sandbox/kube/conditions';
import type { Node, Pod } from '@/sandbox/kube/core';
import { controllerOf, isDeleting } from '@/sandbox/kube/object';
import { PATIENCE } from '@/scripts/lib/patience.js';
import { HOME, settledPods } from '@/testing/apps';
import { machinesOf, newestSetOf } from '@/testing/groups';
import type { TestSandbox } from '@/testing/sandbox';
import type { Case } from './cases';
import type { Deed } from './deeds';

const POLL_MS = 500 * PATIENCE;
const GIVE_UP_MS = 6 * 60_000 * PATIENCE;
/** Stillness that counts as the end. The scheduler waits up to 10 seconds before it tries a pod again. */
const STILL_MS = { plain: 3_000 * PATIENCE, withPending: 10_000 + 3_000 * PATIENCE };

export interface Sight {
  machines: Machine[];
  nodes: Node[];
  pods: Pod[];
}

export interface Events {
  before: Sight;
  after: Sight;
  /** Budgets that refused an eviction while nothing else moved. */
  stalledOn: string[];
  mostExisting: number;
  fewestAvailable: number;
}

interface Watch {
  sandbox: TestSandbox;
  subject: Case;
}

/** Its pods are known only when they have `settled`. */
export async function look({
  sandbox,
  subject: { name, apps },
}: Watch): Promise<Sight & { settled: boolean }> {
  const machines = (await machinesOf(sandbox, name)) as unknown as Machine[];
  const nodes = await sandbox.workload.list('v1', 'Node', { labelSelector: `${HOME}=${name}` });
  const pods = await settledPods(sandbox.workload, name, apps);
  return {
    machines,
    nodes: nodes as unknown as Node[],
    pods: (pods ?? []) as unknown as Pod[],
    settled: !!pods,
  };
}

function fingerprintOf({ machines, nodes, pods }: Sight): string {
  return JSON.stringify([
    machines.map((machine) => [machine.metadata.uid, isDeleting(machine), isTrue(machine, 'Available')]),
    nodes.map(({ metadata, spec }) => [metadata.labels, spec]),
    pods.map(({ metadata, spec }) => [metadata.uid, spec.nodeName]),
  ]);
}

async function groupIsDone({ sandbox, subject }: Watch, { machines }: Sight): Promise<boolean> {
  const found = await sandbox.management.find('cluster.x-k8s.io/v1beta2', 'MachineDeployment', subject.name);
  if (!found) return machines.length === 0;
  const { metadata, spec, status } = found as unknown as MachineDeployment;
  // Not by their condition UpToDate, which the real controller sets some seconds later.
  const newest = await newestSetOf(sandbox, subject.name);
  const sound = machines.filter(
    (each) => !isDeleting(each) && isTrue(each, 'Available') && controllerOf(each)?.name === newest,
  );
  const seen = status?.observedGeneration === metadata.generation && !metadata.deletionTimestamp;
  return seen && machines.length === spec.replicas && sound.length === spec.replicas;
}

function podsToEvict({ machines, pods }: Sight, drains: string | undefined): Pod[] {
  const nodes = [drains, ...machines.filter(isDeleting).map(({ status }) => status?.nodeRef?.name)];
  return pods.filter(
    (pod) =>
      pod.spec.nodeName && nodes.includes(pod.spec.nodeName) && controllerOf(pod)?.kind !== 'DaemonSet',
  );
}

async function isRefused({ sandbox }: Watch, { metadata: { name, namespace } }: Pod): Promise<boolean> {
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
  return sandbox.workload
    .raw('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction?dryRun=All`, eviction)
    .then(
      () => false,
      (error: unknown) => error instanceof ApiError && error.code !== 404,
    );
}

/** Deletes the budgets that refuse these pods' eviction, as an operator would, and names them. */
async function liftBudgets(watch: Watch, pods: Pod[], fingerprint: string): Promise<string[]> {
  const { workload } = watch.sandbox;
  const namespace = watch.subject.name;
  const apps = new Set<string | undefined>();
  for (const pod of pods) if (await isRefused(watch, pod)) apps.add(pod.metadata.labels?.app);
  // A drain that went on in the meantime has spent the budget only for a moment.
  const again = await look(watch);
  if (!again.settled || fingerprintOf(again) !== fingerprint) return [];
  const budgets = await workload.list('policy/v1', 'PodDisruptionBudget', { namespace });
  const names = budgets
    .map(({ metadata }) => metadata.name)
    .filter((name) => [...apps].some((app) => app && name.startsWith(app)));
  for (const name of names) await workload.delete('policy/v1', 'PodDisruptionBudget', name, namespace);
  return names.map((name) => `${namespace}/${name}`);
}

/** Follows a change to its end. A stall is noted and then lifted, so that the end is always reached. */
export async function follow(
  watch: Watch,
  before: Sight,
  { marks, drains }: Omit<Deed, 'change'>,
): Promise<Events> {
  const events: Events = { before, after: before, stalledOn: [], mostExisting: 0, fewestAvailable: Infinity };
  const deadline = Date.now() + GIVE_UP_MS;
  let last = { fingerprint: '', since: 0 };
  for (; Date.now() < deadline; await sleep(POLL_MS)) {
    const sight = await look(watch);
    const available = sight.machines.filter(
      (machine) => !isDeleting(machine) && isTrue(machine, 'Available'),
    );
    events.mostExisting = Math.max(events.mostExisting, sight.machines.length);
    events.fewestAvailable = Math.min(events.fewestAvailable, available.length);

    const fingerprint = fingerprintOf(sight);
    if (!sight.settled || fingerprint !== last.fingerprint) last = { fingerprint, since: Date.now() };
    const pending = sight.pods.some(({ spec }) => !spec.nodeName);
    if (Date.now() - last.since < (pending ? STILL_MS.withPending : STILL_MS.plain)) continue;

    const held = podsToEvict(sight, drains);
    if (held.length > 0) events.stalledOn.push(...(await liftBudgets(watch, held, fingerprint)));
    else if ((await groupIsDone(watch, sight)) && (!marks || sight.nodes.some(marks)))
      return { ...events, after: sight };
    last.since = Date.now();
  }
  throw new Error('The change did not come to an end.');
}

/** Deletes the pods that controllers own on the marked nodes, and follows what comes back. */
export async function restartPods(
  watch: Watch,
  sight: Sight,
  marks: (node: Node) => boolean,
): Promise<Events> {
  const nodes = sight.nodes.filter(marks).map(({ metadata }) => metadata.name);
  for (const pod of sight.pods.filter(
    (each) => controllerOf(each) && nodes.includes(each.spec.nodeName ?? ''),
  ))
    await watch.sandbox.workload.delete('v1', 'Pod', pod.metadata.name, pod.metadata.namespace);
  return follow(watch, sight, {});
}
