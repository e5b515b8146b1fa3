/** What a group's machines are made from, by reference. Where two blueprints differ, machines are replaced. */
import { z } from 'zod';
import { CREATED_BY } from '@/lib/base/stored';
import { refOf, sameObject, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { fieldsAt, stringAt, type Fields, type Path } from '@/lib/base/path';
import { classRefOf, findObject, isKind, KUBEADM_CONFIG_TEMPLATE, referenceAt, referenceTo } from './api';
import { newMetadata } from './copy';
import {
  BOOTSTRAP_PATH,
  bootstrapRefOf,
  infrastructurePath,
  infrastructureRefOf,
  isTopology,
  type Group,
} from './group';
import { SETTINGS } from './settings';
import { EMPTY_CONFIG } from './settings/kubeadm';
import type { Editor, Scope } from './settings/setting';
import { TEMPLATE_SPEC } from './settings/template';

/** In the namespace of the Cluster, and without an API version, which an upgrade would outdate. */
const templateNameSchema = z.looseObject({ group: z.string(), kind: z.string(), name: z.string() });

export const blueprintSchema = z.looseObject({
  version: z.string().nullable(),
  failureDomain: z.string().nullable(),
  infrastructure: templateNameSchema.optional(),
  /** For a control plane, the template that keeps its kubeadm configuration once that has been changed. */
  bootstrap: templateNameSchema.optional(),
  dataSecretName: z.string().optional(),
  /** For a topology: `ClusterClass` or `ClusterClass/worker class`, and the variables that shape the group. */
  class: z.string().optional(),
  variables: z.record(z.string(), z.unknown()).optional(),
  /** The names of the variables that are left out. */
  withheld: z.array(z.string()).optional(),
});

export type Blueprint = z.infer<typeof blueprintSchema>;
export type TemplateName = z.infer<typeof templateNameSchema>;

const DATA_SECRET: Path = ['spec', 'template', 'spec', 'bootstrap', 'dataSecretName'];
const INLINE_CONFIG: Path = ['spec', 'kubeadmConfigSpec'];

export function templateName({ group, kind, name }: ObjectRef): TemplateName {
  return { group, kind, name };
}

export function blueprintOf(scope: Scope): Blueprint {
  const { group } = scope;
  const common = { version: SETTINGS.version.read(scope), failureDomain: SETTINGS.failureDomain.read(scope) };
  if (isTopology(group)) {
    const classes = [classRefOf(group.cluster)?.name, stringAt(group.cluster, [...group.home.base, 'class'])];
    // Only the class says which variables matter.
    const variables = group.home.classPart ? SETTINGS.variables.read(scope) : undefined;
    return { ...common, class: classes.filter(Boolean).join('/'), variables };
  }
  const [infrastructure, bootstrap] = [infrastructureRefOf(group), bootstrapRefOf(group)].map(
    (ref) => ref && templateName(ref),
  );
  return { ...common, infrastructure, bootstrap, dataSecretName: stringAt(group.object, DATA_SECRET) };
}

export function templatesOf({ infrastructure, bootstrap }: Blueprint, namespace?: string): ObjectRef[] {
  return [infrastructure, bootstrap].flatMap((name) => (name ? { ...name, namespace } : []));
}

/** The kubeadm configuration that a KubeadmControlPlane holds itself, where a worker refers to a template. */
export function inlineConfigOf({ home }: Group): Fields | undefined {
  if (home.layout !== 'kubeadm') return undefined;
  const config = fieldsAt(home.object, INLINE_CONFIG) ?? {};
  return Object.keys(config).length > 0 ? config : EMPTY_CONFIG;
}

/** A template that keeps a control plane's kubeadm configuration, for a blueprint to refer to. No machine uses it. */
export function kubeadmConfigCopy(group: Group, changeId: string): KubeObject {
  return {
    apiVersion: `${KUBEADM_CONFIG_TEMPLATE.group}/${group.api}`,
    kind: KUBEADM_CONFIG_TEMPLATE.kind,
    metadata: newMetadata(`${group.name}-before-${changeId.slice(0, 6)}`, {
      cluster: group.cluster,
      changeId,
    }),
    spec: { template: { spec: inlineConfigOf(group) } },
  };
}

export function isKubeadmConfigCopy({ object }: Group, template: KubeObject): boolean {
  const { ownerReferences = [], annotations = {} } = template.metadata;
  return (
    isKind(template, KUBEADM_CONFIG_TEMPLATE) &&
    CREATED_BY.key in annotations &&
    ownerReferences.some(({ uid }) => uid === object?.metadata.uid)
  );
}

function pointAt(editor: Editor, path: Path, template: KubeObject | undefined): void {
  const { object } = editor.group.home;
  const current = referenceAt(object, path);
  if (current && template && sameObject(current, refOf(template))) return;
  const form = current ? (current.version ? 'v1beta1' : 'v1beta2') : editor.group.api;
  editor.set(object, path, template && { ...fieldsAt(object, path), ...referenceTo(template, form) });
}

/**
 * Points the group at the blueprint's very templates, which must be among the editor's objects. Unlike copies, they
 * match the machines that are left from then, so those stay.
 */
export function restoreTemplates(editor: Editor, blueprint: Blueprint): void {
  const { group, objects, snapshot } = editor;
  if (isTopology(group)) return;
  const [infrastructure, bootstrap] = [blueprint.infrastructure, blueprint.bootstrap].map((name) =>
    findObject(objects, name && { ...name, namespace: snapshot.ref.namespace }),
  );
  if (infrastructure) pointAt(editor, infrastructurePath(group), infrastructure);
  if (group.role === 'worker') {
    pointAt(editor, BOOTSTRAP_PATH, bootstrap);
    editor.set(group.home.object, DATA_SECRET, blueprint.dataSecretName);
  } else if (bootstrap) {
    editor.set(group.home.object, INLINE_CONFIG, fieldsAt(bootstrap, TEMPLATE_SPEC));
  }
}
