/** Where a Kustomization or an Application takes its files from, and what it does to them. */
import { posix } from 'pathe';
import { fieldsAt, listAt, stringAt, valueAt, type Fields } from '@/lib/base/path';
import { formatAge, parseDuration } from '@/lib/kube/duration';
import { refOf, type GroupKind, type KubeObject } from '@/lib/kube/object';
import type { Reversal } from './kinds';
import { obstacle } from './obstacle';

export const KUSTOMIZATION: GroupKind = { group: 'kustomize.toolkit.fluxcd.io', kind: 'Kustomization' };
export const GIT_REPOSITORY: GroupKind = { group: 'source.toolkit.fluxcd.io', kind: 'GitRepository' };
export const APPLICATION: GroupKind = { group: 'argoproj.io', kind: 'Application' };

export interface Source {
  /** "Kustomization flux-system/clusters". */
  name: string;
  url: string;
  /** Missing for the repository's default branch. Argo CD does not say whether a name is a tag. */
  branch?: string;
  /** `.` is the root. */
  folder: string;
  /** Whether a folder without a kustomization.yaml includes its subfolders. */
  recurses: boolean;
  /** What it adds to the folder's own kustomization, in that file's format. */
  overlay: Fields;
  substitutes: boolean;
  prunes: boolean;
  isSuspended: boolean;
}

export const toFolder = (path = ''): string => posix.resolve('/', path).slice(1) || '.';

const nameOf = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.namespace}/${metadata.name}`;

function syncPolicyOf(application: KubeObject): Fields | undefined {
  const automated = fieldsAt(application, ['spec', 'syncPolicy', 'automated']);
  return automated?.enabled === false ? undefined : automated;
}

export function reversalBy(owner: KubeObject | undefined): Reversal {
  if (!owner) return { when: 'unknown' };
  if (owner.kind === APPLICATION.kind)
    return { when: syncPolicyOf(owner)?.selfHeal ? 'at-once' : 'next-sync' };
  if (valueAt(owner, ['spec', 'suspend'])) return { when: 'resumed' };
  const seconds = parseDuration(stringAt(owner, ['spec', 'interval']) ?? '');
  return seconds ? { when: 'interval', interval: formatAge(seconds * 1000) } : { when: 'unknown' };
}

/** A label can be copied or made up, so the owner's own list has the last word, where it has one. */
export function lists(owner: KubeObject, object: KubeObject): boolean {
  const { group, kind, namespace = '', name } = refOf(object);
  const entries = listAt(
    owner,
    owner.kind === APPLICATION.kind ? ['status', 'resources'] : ['status', 'inventory', 'entries'],
  );
  const idOf = (entry: unknown): string =>
    stringAt(entry, ['id']) ??
    ['namespace', 'name', 'group', 'kind'].map((field) => stringAt(entry, [field])).join('_');
  return entries.length === 0 || entries.map(idOf).includes([namespace, name, group, kind].join('_'));
}

export function fluxSource(kustomization: KubeObject, repository: KubeObject, object: KubeObject): Source {
  const spec = fieldsAt(kustomization, ['spec']) ?? {};
  const ref = (field: string): string | undefined => stringAt(repository, ['spec', 'ref', field]);
  const named = /^refs\/heads\/(.+)/.exec(ref('name') ?? '')?.[1];
  const revision = ref('commit') ?? (named ? undefined : (ref('name') ?? ref('semver') ?? ref('tag')));
  if (revision) throw obstacle('git/pinned', object, { revision });
  const folder = toFolder(stringAt(spec, ['path']));
  const { targetNamespace: namespace, patches, components, namePrefix, nameSuffix } = spec;
  return {
    name: nameOf(kustomization),
    url: stringAt(repository, ['spec', 'url']) ?? '',
    branch: named ?? ref('branch') ?? 'master',
    folder,
    recurses: true,
    overlay: {
      namespace,
      patches,
      components,
      namePrefix,
      nameSuffix,
      commonLabels: valueAt(spec, ['commonMetadata', 'labels']),
      commonAnnotations: valueAt(spec, ['commonMetadata', 'annotations']),
    },
    substitutes: !!spec.postBuild,
    prunes: !!spec.prune,
    isSuspended: !!spec.suspend || !!valueAt(repository, ['spec', 'suspend']),
  };
}

/** A source with only a `ref` holds files of values, and builds nothing. */
export function argoSourcesOf(application: KubeObject): unknown[] {
  const several = listAt(application, ['spec', 'sources']).filter(
    (each) => !valueAt(each, ['ref']) || valueAt(each, ['path']),
  );
  return several.length > 0 ? several : [valueAt(application, ['spec', 'source'])];
}

export function argoSource(application: KubeObject, object: KubeObject): Source {
  const sources = argoSourcesOf(application);
  const [source] = sources;
  const type = stringAt(application, ['status', 'sourceType']);
  const has = (field: string): boolean => sources.some((each) => valueAt(each, [field]));
  const url = stringAt(source, ['repoURL']) ?? '';
  if (has('chart') || has('helm') || type === 'Helm')
    throw obstacle('git/source-kind', object, { source: 'helm' });
  if (has('plugin') || type === 'Plugin') throw obstacle('git/source-kind', object, { source: 'plugin' });
  if (sources.length > 1) throw obstacle('git/source-kind', object, { source: 'several' });
  if (url.startsWith('oci://')) throw obstacle('git/source-kind', object, { source: 'oci' });
  const filter = ['include', 'exclude'].find((field) => valueAt(source, ['directory', field]));
  if (filter)
    throw obstacle('git/transformed', object, { file: nameOf(application), feature: `directory.${filter}` });
  const revision = stringAt(source, ['targetRevision'])?.replace(/^refs\/heads\//, '');
  return {
    name: nameOf(application),
    url,
    branch: revision && revision !== 'HEAD' ? revision : undefined,
    folder: toFolder(stringAt(source, ['path'])),
    recurses: !!valueAt(source, ['directory', 'recurse']),
    overlay: fieldsAt(source, ['kustomize']) ?? {},
    substitutes: false,
    prunes: !!syncPolicyOf(application)?.prune,
    isSuspended: !syncPolicyOf(application),
  };
}
