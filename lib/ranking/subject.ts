/** The pod that a workload or a pasted manifest stands for. */
import { z } from 'zod';
import { readManifests } from '@/lib/changes/resource/manifests';
import type { KubeObject } from '@/lib/kube/object';
import { fieldsAt, listAt, valueAt, type Fields, type Path } from '@/lib/kube/path';
import { parseQuantity } from '@/lib/kube/quantity';

const POD_SPEC_PATHS: Path[] = [
  ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
  ['spec', 'template', 'spec'],
  ['spec'],
];

/** It travels in an address, which servers and proxies limit. */
const MAX_SPEC_LENGTH = 7000;

export function podSpecPathIn(object: KubeObject): Path | undefined {
  return POD_SPEC_PATHS.find((path) => listAt(object, [...path, 'containers']).length > 0);
}

function pick(source: unknown, names: string[]): Fields {
  return Object.fromEntries(names.map((name) => [name, valueAt(source, [name])]));
}

/** What the scheduler reads. Commands, environments and the like may be secret, and stay in the browser. */
function schedulingPart(spec: unknown): Fields {
  const containers = (list: string): Fields[] =>
    listAt(spec, [list]).map((container) => pick(container, ['resources', 'ports', 'restartPolicy']));
  return {
    ...pick(spec, ['nodeSelector', 'affinity', 'tolerations', 'topologySpreadConstraints', 'schedulerName']),
    ...pick(spec, ['schedulingGates', 'resourceClaims', 'resources', 'overhead', 'hostNetwork']),
    containers: containers('containers'),
    initContainers: containers('initContainers'),
    volumes: listAt(spec, ['volumes']).map((volume) =>
      Object.fromEntries(Object.keys(volume ?? {}).map((source) => [source, true])),
    ),
  };
}

/** Values that the API server would refuse, and that would otherwise be read as nothing. */
function badValue(spec: unknown): { path: Path; message: string } | undefined {
  const entriesAt = (path: Path): [Path, unknown][] =>
    Object.entries(fieldsAt(spec, path) ?? {}).map(([key, value]) => [[...path, key], value]);
  const amounts = ['containers', 'initContainers'].flatMap((list) =>
    listAt(spec, [list]).flatMap((_, index) =>
      ['requests', 'limits'].flatMap((side) => entriesAt([list, index, 'resources', side])),
    ),
  );
  const amount = amounts.find(([, value]) => parseQuantity(value) === undefined);
  if (amount)
    return {
      path: amount[0],
      message: `${String(amount[1])} is not a quantity. Write it as 500m, 2 or 16Gi.`,
    };
  const label = entriesAt(['nodeSelector']).find(([, value]) => typeof value !== 'string');
  return label && { path: label[0], message: "A label's value is text. Put it in quotes." };
}

export interface PastedPod {
  name: string;
  /** The scheduling part of its spec, as JSON. */
  spec: string;
}

export function readPastedPods(text: string): { pods: PastedPod[] } | { problem: string } {
  const read = readManifests(text);
  if ('problem' in read) return { problem: `Line ${read.problem.line}: ${read.problem.message}` };
  const pods: PastedPod[] = [];
  for (const { object, lineOf } of read.manifests) {
    const path = podSpecPathIn(object);
    if (!path) continue;
    const bad = badValue(valueAt(object, path));
    if (bad) return { problem: `Line ${lineOf([...path, ...bad.path])}: ${bad.message}` };
    const name = `${object.kind} ${object.metadata.name}`;
    const spec = JSON.stringify(schedulingPart(valueAt(object, path)));
    if (encodeURIComponent(spec).length > MAX_SPEC_LENGTH)
      return {
        problem: `The scheduling rules of ${name} are too long to paste. Apply it, and name it instead.`,
      };
    pods.push({ name, spec });
  }
  return pods.length > 0
    ? { pods }
    : { problem: 'This holds no pod. Paste a Pod, or a workload with a pod template.' };
}

export const podSpecSchema = z.string("Give the pod's spec as JSON.").transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("Give the pod's spec as JSON.");
    return z.NEVER;
  }
});
