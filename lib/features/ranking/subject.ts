/** The pod that a workload or a pasted manifest stands for. */
import { z } from 'zod';
import { readManifests } from '@/lib/features/resources/manifests';
import type { KubeObject } from '@/lib/kube/object';
import {
  fieldsAt,
  formatPath,
  isFields,
  listAt,
  stringAt,
  valueAt,
  type Fields,
  type Path,
} from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import { parseQuantity } from '@/lib/kube/quantity';
import { nextPodOf, podTemplatePathIn, type SchedulingPod } from '@/lib/scheduling/pod';
import type { StorageObjects } from '@/lib/scheduling/storage';

/** It travels in an address, which servers and proxies limit. */
const MAX_SPEC_LENGTH = 7000;

function pick(source: unknown, names: string[]): Fields {
  return Object.fromEntries(names.map((name) => [name, valueAt(source, [name])]));
}

/** What the scheduler reads. Commands, environments and the like may be secret, and stay in the browser. */
function schedulingSpec(spec: unknown): Fields {
  const containersIn = (list: string): Fields[] =>
    listAt(spec, [list]).map((container) => pick(container, ['resources', 'ports', 'restartPolicy']));
  return {
    ...pick(spec, ['nodeSelector', 'affinity', 'tolerations', 'topologySpreadConstraints', 'schedulerName']),
    ...pick(spec, ['schedulingGates', 'resourceClaims', 'resources', 'overhead', 'hostNetwork']),
    containers: containersIn('containers'),
    initContainers: containersIn('initContainers'),
    volumes: listAt(spec, ['volumes']).map((volume) => ({
      ...Object.fromEntries(Object.keys(volume ?? {}).map((source) => [source, true])),
      ...pick(volume, ['name', 'persistentVolumeClaim', 'ephemeral']),
    })),
  };
}

/** A workload with only what decides where its next pod can run. */
function schedulingPart(object: KubeObject, template: unknown): Fields {
  const metadata = pick(valueAt(template, ['metadata']), ['labels']);
  return {
    metadata: pick(object.metadata, ['name', 'namespace']),
    spec: {
      template: { metadata, spec: schedulingSpec(valueAt(template, ['spec'])) },
      ...pick(object.spec, ['volumeClaimTemplates']),
    },
  };
}

const fields = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType =>
  z.looseObject(shape, 'Give a set of fields.').nullish();
const listOf = (item: z.ZodType): z.ZodType => z.array(item, 'Give a list.').nullish();
const containers = listOf(fields({ resources: fields({ requests: fields({}), limits: fields({}) }) }));
const podSpecShape = fields({
  containers,
  initContainers: containers,
  nodeSelector: fields({}),
  affinity: fields({}),
  tolerations: listOf(fields({})),
  topologySpreadConstraints: listOf(fields({})),
  volumes: listOf(fields({})),
});

/** Values that the API server would refuse, and that would otherwise be read as nothing. */
function badValue(spec: unknown): FieldProblem | undefined {
  const { error } = podSpecShape.safeParse(spec);
  const [issue] = error?.issues ?? [];
  if (issue) return { path: issue.path as Path, message: issue.message };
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
  /** Its scheduling part, as JSON. */
  spec: string;
}

export function readPastedPods(text: string): { pods: PastedPod[] } | { problem: string } {
  const read = readManifests(text);
  if ('problem' in read) return { problem: `Line ${read.problem.line}: ${read.problem.message}` };
  const pods: PastedPod[] = [];
  for (const { object, lineOf } of read.manifests) {
    const path = podTemplatePathIn(object);
    if (!path) continue;
    const bad = badValue(valueAt(object, [...path, 'spec']));
    if (bad) return { problem: `Line ${lineOf([...path, 'spec', ...bad.path])}: ${bad.message}` };
    const name = `${object.kind} ${object.metadata.name}`;
    const spec = JSON.stringify(schedulingPart(object, valueAt(object, path)));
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

const ASK_FOR_JSON = "Give a pod's spec, a whole Pod or a workload as a JSON object.";

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** From the JSON of a pod's spec, of a Pod or of a workload, the pod that it stands for. */
export const podSpecSchema = z.string(ASK_FOR_JSON).transform((text, context): SchedulingPod => {
  const refuse = (message: string): never => (context.addIssue(message), z.NEVER);
  const given = parseJson(text);
  if (!isFields(given)) return refuse(ASK_FOR_JSON);
  const isWhole = ['kind', 'metadata', 'spec'].some((field) => field in given);
  const object = isWhole ? given : { spec: given };
  const templatePath = isWhole ? podTemplatePathIn(object) : [];
  if (!templatePath) return refuse('This object has no pod template with containers.');
  const specPath = [...templatePath, 'spec'];
  const bad = badValue(valueAt(object, specPath));
  if (bad) return refuse(`${formatPath([...(isWhole ? specPath : []), ...bad.path])}: ${bad.message}`);
  const [name = 'pod', namespace] = ['name', 'namespace'].map((field) =>
    stringAt(object, ['metadata', field]),
  );
  return nextPodOf({ ...object, metadata: { name, namespace } });
});

/** The claims of a manifest that has not been applied may be made with it, so a missing one is only not checked. */
export function withKnownClaims(pod: SchedulingPod, { claims = [] }: StorageObjects): SchedulingPod {
  const existing = new Set(
    claims.flatMap(({ name, namespace }) => (namespace === pod.namespace ? name : [])),
  );
  const known = pod.claims?.filter(({ name, template }) => template ?? existing.has(name));
  if (known?.length === pod.claims?.length) return pod;
  const unchecked = [...(pod.demands.unchecked ?? []), 'volumes' as const];
  return { ...pod, claims: known?.length ? known : undefined, demands: { ...pod.demands, unchecked } };
}
