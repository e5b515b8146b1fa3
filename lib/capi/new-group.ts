/** The objects of a new worker group, as a copy of an existing one, before the operator's edits. */
import type { Draft } from '@/lib/kube/draft';
import { inDomain } from '@/lib/kube/names';
import { joinApiVersion, type KubeObject, type StringMap } from '@/lib/kube/object';
import {
  fieldsAt,
  listAt,
  stringAt,
  stringMapAt,
  valueAt,
  withValue,
  type Fields,
  type Path,
} from '@/lib/base/path';
import {
  ANNOTATION,
  apiVersionOf,
  classRefOf,
  findObject,
  KUBEADM_CONFIG_TEMPLATE,
  LABEL,
  MACHINE_DEPLOYMENT,
  referenceTo,
} from './api';
import { copyTemplate, newMetadata, withoutProvenance, type Birth } from './copy';
import {
  BOOTSTRAP_PATH,
  bootstrapRefOf,
  controlPlaneOf,
  groupsOf,
  isDefaultGroup,
  type Group,
} from './group';
import { withOwnFamily } from './settings/family';
import { EMPTY_CONFIG, kubeadmConfigOf } from './settings/kubeadm';
import { TEMPLATE_SPEC, templateOf } from './settings/template';
import { version } from './settings/topology';

export interface NewGroup extends Birth {
  name: string;
  source?: Group;
  /** For another provider than the source's: a template of that kind to start from, which may be blank. */
  template?: KubeObject;
  workerClass?: string;
}

/** Why there is nothing to start from. `group` is the one whose template cannot be read. */
export type MissingSource =
  | { kind: 'no-source/template'; params: { template: 'bootstrap' | 'machine'; group?: string } }
  | { kind: 'no-source/worker-class'; params: Record<string, never> };

const ENTRIES: Path = ['spec', 'topology', 'workers', 'machineDeployments'];

/** What describes the source's moment in time, not its settings. */
const MOMENTARY: Path[] = [['paused'], ['rolloutAfter'], ['rollout', 'after']];

export function workerClassesOf(cluster: KubeObject, objects: KubeObject[]): string[] {
  const classes = listAt(findObject(objects, classRefOf(cluster)), ['spec', 'workers', 'machineDeployments']);
  return classes.flatMap((part) => stringAt(part, ['class']) ?? []);
}

/** The group that a new one starts from: the one named, else `default`, else the first. */
export function sourceGroup(cluster: KubeObject, objects: KubeObject[], name?: string): Group | undefined {
  const workers = groupsOf(cluster, objects).filter(
    ({ role, home }) => role === 'worker' && (home.object === cluster) === !!classRefOf(cluster),
  );
  if (name) return workers.find((group) => group.name === name);
  return workers.find(isDefaultGroup) ?? workers[0];
}

function settingsOf(source: Group | undefined): Fields {
  const own = (source && fieldsAt(source.home.object, source.home.base)) ?? { replicas: 1 };
  return MOMENTARY.reduce((rest, path) => withValue(rest, path, undefined), own);
}

function addEntry(draft: Draft, group: NewGroup): void {
  const { name, source, cluster, workerClass } = group;
  const sameClass = !workerClass || workerClass === stringAt(settingsOf(source), ['class']);
  const entry = {
    class: workerClass ?? workerClassesOf(cluster, draft.objects)[0],
    ...settingsOf(sameClass ? source : undefined),
    name,
  };
  const { annotations } = newMetadata(name, group, {
    annotations: withOwnFamily(stringMapAt(entry, ['metadata', 'annotations'])),
  });
  draft.set(
    cluster,
    [...ENTRIES, listAt(cluster, ENTRIES).length],
    withValue(entry, ['metadata', 'annotations'], annotations),
    'name',
  );
}

/** Without a worker to copy, the part of the control plane's configuration that any node needs. */
function bootstrapFromControlPlane(
  controlPlane: Group | undefined,
  objects: KubeObject[],
): KubeObject | undefined {
  const config = controlPlane && kubeadmConfigOf({ group: controlPlane, objects });
  if (!config) return undefined;
  const registration = ['joinConfiguration', 'nodeRegistration'];
  const shared = [registration, ['users'], ['ntp'], ['format']].reduce(
    (part, path) => withValue(part, path, valueAt(config, path)),
    {},
  );
  const spec = withValue(shared, [...registration, 'taints'], undefined);
  return {
    apiVersion: joinApiVersion({ ...KUBEADM_CONFIG_TEMPLATE, version: controlPlane.api }),
    kind: KUBEADM_CONFIG_TEMPLATE.kind,
    metadata: { name: '' },
    spec: { template: { spec: Object.keys(spec).length > 0 ? spec : EMPTY_CONFIG } },
  };
}

function lastingAnnotations(annotations: StringMap = {}): StringMap {
  const lasts = (key: string): boolean =>
    key !== ANNOTATION.paused && !inDomain(key, 'machinedeployment.clusters.x-k8s.io');
  return Object.fromEntries(Object.entries(annotations).filter(([key]) => lasts(key)));
}

function addDeployment(draft: Draft, group: NewGroup): MissingSource | undefined {
  const { name, source, cluster } = group;
  const { objects } = draft;
  const controlPlane = controlPlaneOf(cluster, objects);
  const model = source ?? controlPlane;
  const template = group.template ?? (model && templateOf({ group: model, objects }));
  const bootstrap = source
    ? findObject(objects, bootstrapRefOf(source))
    : bootstrapFromControlPlane(controlPlane, objects);
  if (!template || !bootstrap) {
    return {
      kind: 'no-source/template',
      params: { template: template ? 'bootstrap' : 'machine', group: model?.name },
    };
  }

  const [templateCopy, bootstrapCopy] = [
    copyTemplate(template, name, group),
    copyTemplate(bootstrap, name, group),
  ];
  const api = apiVersionOf(cluster);
  const identity = { [LABEL.cluster]: cluster.metadata.name, [LABEL.deployment]: name };
  const sourceSelector = stringMapAt(source?.object, ['spec', 'selector', 'matchLabels']);
  const machineLabels = Object.entries(
    withoutProvenance(stringMapAt(source?.object, ['spec', 'template', 'metadata', 'labels'])),
  );
  const { labels, annotations } = source?.object?.metadata ?? {};
  const metadata = newMetadata(name, group, {
    labels: withValue(labels, [LABEL.deployment], undefined),
    annotations: withOwnFamily(lastingAnnotations(annotations)),
  });
  const values: [Path, unknown][] = [
    [['spec', 'clusterName'], cluster.metadata.name],
    [['spec', 'selector'], { matchLabels: identity }],
    // With the labels that the source selects by, its MachineSets would count the new machines as theirs.
    [
      ['spec', 'template', 'metadata', 'labels'],
      { ...Object.fromEntries(machineLabels.filter(([key]) => !(key in sourceSelector))), ...identity },
    ],
    [[...TEMPLATE_SPEC, 'clusterName'], cluster.metadata.name],
    [
      [...TEMPLATE_SPEC, 'version'],
      (controlPlane && version.read({ group: controlPlane, objects })) ??
        stringAt(source?.object, [...TEMPLATE_SPEC, 'version']),
    ],
    [[...TEMPLATE_SPEC, 'infrastructureRef'], referenceTo(templateCopy, api)],
    [BOOTSTRAP_PATH, referenceTo(bootstrapCopy, api)],
  ];
  const blank: KubeObject = {
    apiVersion: cluster.apiVersion,
    kind: MACHINE_DEPLOYMENT.kind,
    metadata,
    spec: settingsOf(source),
  };
  for (const object of [
    templateCopy,
    bootstrapCopy,
    values.reduce((deployment, [path, value]) => withValue(deployment, path, value), blank),
  ]) {
    draft.create(object);
  }
  return undefined;
}

/** Adds the group to the draft, or returns why there is nothing to start from. */
export function addGroup(draft: Draft, group: NewGroup): MissingSource | undefined {
  if (!classRefOf(group.cluster)) return addDeployment(draft, group);
  if (workerClassesOf(group.cluster, draft.objects).length === 0)
    return { kind: 'no-source/worker-class', params: {} };
  addEntry(draft, group);
  return undefined;
}
