/** The objects that the topology controller will have made for a group. Their names stand in for random ones. */
import { without } from 'es-toolkit';
import { fieldsAt, withValue, type Path } from '@/lib/base/path';
import type { KubeObject } from '@/lib/kube/object';
import { findObject, referenceAt, referenceTo } from '@/lib/capi/api';
import { BOOTSTRAP_PATH, infrastructurePath, type Group } from '@/lib/capi/group';
import type { Scope } from '@/lib/capi/settings/setting';
import { TEMPLATE_SPEC } from '@/lib/capi/settings/template';
import { TEMPLATE_ROLES, type TemplateRole } from './class-templates';
import type { DesiredGroup } from './desired';
import type { Generated, TemplateChange } from './template-change';
import { generatedLabels, generatedName } from './variables';

/** The fields of a control plane that come from the topology, whatever the class's patches say. */
const SET_BY_TOPOLOGY = ['machineTemplate', 'replicas', 'version'];

function referencePath(group: Group, role: TemplateRole): Path {
  return role === 'machine' ? infrastructurePath(group) : BOOTSTRAP_PATH;
}

const isOwnSpec = (group: Group, role: TemplateRole): boolean =>
  group.role === 'control-plane' && role === 'configuration';

/** A pool refers to objects, where the other groups refer to templates. */
export function generatedOf({ group, objects }: Scope, role: TemplateRole): Generated | undefined {
  const { object } = group;
  const holder = isOwnSpec(group, role)
    ? object
    : object && findObject(objects, referenceAt(object, referencePath(group, role)));
  const content = fieldsAt(holder, holder?.kind.endsWith('Template') ? TEMPLATE_SPEC : ['spec']) ?? {};
  return holder && { apiVersion: holder.apiVersion, content };
}

function withSpec(object: KubeObject, { changed, next }: TemplateChange): KubeObject {
  const fields = without(
    changed.map(([field]) => String(field)),
    ...SET_BY_TOPOLOGY,
  );
  return fields.reduce((result, field) => withValue(result, ['spec', field], next?.content[field]), object);
}

function templateFor(
  owner: KubeObject,
  kind: string,
  name: string,
  { apiVersion, content }: Generated,
): KubeObject {
  return {
    apiVersion,
    kind,
    metadata: { name, namespace: owner.metadata.namespace },
    spec: { template: { spec: content } },
  };
}

/**
 * The group's object, and the new templates that it refers to. Cluster API replaces machines by giving a template a
 * new name. A doubt counts as such a change, and a machine template that is in doubt is referred to but left out.
 */
export function withChanges(
  { group, objects }: Scope,
  object: KubeObject,
  changes: Record<TemplateRole, TemplateChange>,
): KubeObject[] {
  const { machine, configuration } = changes;
  const templates: KubeObject[] = [];
  let result = object;

  function rename(role: TemplateRole, next: Generated | undefined): void {
    const path = referencePath(group, role);
    const ref = referenceAt(object, path);
    if (!ref) return;
    const name = `${ref.name}-next`;
    result = withValue(result, [...path, 'name'], name);
    if (next && ref.kind.endsWith('Template')) templates.push(templateFor(object, ref.kind, name, next));
  }

  const reconfigures = configuration.changed.length + configuration.doubts.length > 0;
  if (reconfigures && !isOwnSpec(group, 'configuration'))
    rename('configuration', configuration.next ?? generatedOf({ group, objects }, 'configuration'));
  else result = withSpec(result, configuration);

  if (machine.doubts.length > 0) rename('machine', undefined);
  else if (machine.changed.length > 0) rename('machine', machine.next);
  else if (configuration.doubts.length > 0) rename('machine', generatedOf({ group, objects }, 'machine'));
  return [result, ...templates];
}

/** The MachineDeployment of a new entry, and those of its templates that are known in full. */
export function newDeployment({ group, templates }: DesiredGroup): KubeObject[] {
  const { cluster, kind } = group;
  const name = generatedName(group);
  let deployment: KubeObject = {
    apiVersion: cluster.apiVersion,
    kind,
    metadata: { name, namespace: cluster.metadata.namespace, labels: generatedLabels(group) },
  };
  const made = TEMPLATE_ROLES.flatMap((role) => {
    const { template, gaps } = templates[role];
    if (!template || gaps.length > 0) return [];
    const content = fieldsAt(template, TEMPLATE_SPEC) ?? {};
    const copy = templateFor(cluster, template.kind, `${name}-next`, {
      apiVersion: template.apiVersion,
      content,
    });
    deployment = withValue(deployment, referencePath(group, role), referenceTo(copy, group.api));
    return copy;
  });
  return [deployment, ...made];
}
