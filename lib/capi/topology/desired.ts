/** The templates that a Cluster's topology and its class ask for, group by group. */
import { compact } from 'es-toolkit';
import { keeper, oncePer } from '@/lib/base/collections';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { classRefOf, findObject } from '@/lib/capi/api';
import { groupsOf, isTopology, type Group } from '@/lib/capi/group';
import { classSourcesOf, classTemplateRef, clusterTemplateRef, type TemplateRole } from './class-templates';
import { externalInputsOf, PatchEvaluator } from './patch-values';
import { patchTemplate, unreadGap, type PatchedTemplate, type PatchFailure } from './patches';
import { patchVariables } from './variables';

export interface DesiredGroup {
  group: Group;
  templates: Record<TemplateRole, PatchedTemplate>;
}

export interface DesiredTopology {
  groups: DesiredGroup[];
  /** One patch that fails keeps Cluster API from acting on any part of the topology. */
  failure?: PatchFailure;
}

function evaluate(cluster: KubeObject, objects: KubeObject[]): DesiredTopology {
  const classRef = classRefOf(cluster);
  const clusterClass = findObject(objects, classRef);
  const evaluator = new PatchEvaluator();

  function patched(ref: ObjectRef | undefined, group?: Group): PatchedTemplate {
    const variables = patchVariables(cluster, clusterClass, group);
    if (classRef && !clusterClass) return { gaps: [unreadGap(classRef, externalInputsOf(variables.all))] };
    if (!ref || !clusterClass) return { gaps: [] };
    const found = findObject(objects, ref);
    // A patch's paths are those of the version that the class names.
    const template = found && refOf(found).version === ref.version ? found : undefined;
    return patchTemplate(clusterClass, { ref, template, group, variables }, evaluator);
  }

  const groups = groupsOf(cluster, objects)
    .filter(isTopology)
    .map((group): DesiredGroup => {
      const of = (role: TemplateRole): PatchedTemplate =>
        patched(classTemplateRef({ group, objects }, role), group);
      return { group, templates: { machine: of('machine'), configuration: of('configuration') } };
    });
  const failure = [
    patched(clusterTemplateRef(clusterClass)),
    ...groups.flatMap(({ templates }) => Object.values(templates)),
  ]
    .flatMap(({ gaps }) => gaps.map(({ doubt }) => doubt))
    .find((doubt) => doubt.kind === 'fails');
  return { groups, failure };
}

/** The Cluster first, then all else that its desired templates depend on. */
export function topologyInputs(cluster: KubeObject, objects: KubeObject[]): KubeObject[] {
  const groups = groupsOf(cluster, objects).filter(isTopology);
  const sources = classSourcesOf(groups, objects).map((ref) => findObject(objects, ref));
  return [...new Set([cluster, ...compact(sources), ...groups.flatMap(({ object }) => object ?? [])])];
}

const keptInputs = keeper<KubeObject>();
const evaluateOnce = oncePer((inputs: KubeObject[]) => inputs[0] && evaluate(inputs[0], inputs));

/** A review asks for this several times, so it is worked out once for the same objects. */
export function desiredTopology(cluster: KubeObject, objects: KubeObject[]): DesiredTopology {
  return evaluateOnce(keptInputs(cluster, topologyInputs(cluster, objects))) ?? { groups: [] };
}
