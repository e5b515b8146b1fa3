import { splitApiVersion, type KubeObject } from './object';

/** A tool that keeps an object in line with a source outside the cluster. */
export interface GitOpsOwner {
  tool: 'Argo CD' | 'Flux' | 'Fleet' | 'Helm';
  /** Its Application, Kustomization, bundle or release. */
  name: string;
}

function managedBy({ metadata }: KubeObject, manager: string): boolean {
  return !!metadata.managedFields?.some((entry) => entry.manager === manager);
}

function argoApplication(object: KubeObject): string | undefined {
  const { name, namespace = '', labels = {}, annotations = {} } = object.metadata;
  const trackingId = annotations['argocd.argoproj.io/tracking-id'];
  // Controllers copy annotations to what they create, so the mark counts only on the object that it names.
  const [, application, type, home, own] = /^(.+):([^:]*):([^:/]*)\/(.+)$/.exec(trackingId ?? '') ?? [];
  // For a cluster-scoped object, Argo CD writes the namespace of the Application's destination.
  const isHere = !namespace || home === namespace;
  if (type === `${splitApiVersion(object.apiVersion).group}/${object.kind}` && own === name && isHere)
    return application;
  // Charts set the older default label too, so it needs Argo CD's field manager beside it.
  const instance = managedBy(object, 'argocd-controller') ? labels['app.kubernetes.io/instance'] : undefined;
  return labels['argocd.argoproj.io/instance'] ?? instance;
}

export function gitOpsOwner(object: KubeObject): GitOpsOwner | undefined {
  const { labels = {}, annotations = {} } = object.metadata;
  const release = annotations['meta.helm.sh/release-name'];
  const fluxOptOut =
    (annotations['kustomize.toolkit.fluxcd.io/reconcile'] ??
      labels['kustomize.toolkit.fluxcd.io/reconcile']) === 'disabled';
  const bundle = annotations['objectset.rio.cattle.io/id'];
  // Flux and Fleet install through Helm, so Helm comes last.
  const marks: [GitOpsOwner['tool'], string | undefined][] = [
    ['Argo CD', argoApplication(object)],
    ['Flux', fluxOptOut ? undefined : labels['kustomize.toolkit.fluxcd.io/name']],
    ['Flux', labels['helm.toolkit.fluxcd.io/name']],
    ['Fleet', managedBy(object, 'fleetagent') || (bundle && release) ? (release ?? bundle) : undefined],
    ['Helm', labels['app.kubernetes.io/managed-by'] === 'Helm' ? release : undefined],
  ];
  const [tool, name] = marks.find(([, mark]) => mark) ?? [];
  return tool && name ? { tool, name } : undefined;
}

/** Whether the tool syncs from a source that Nodedeck may be able to edit. */
export function syncsFromGit(owner: GitOpsOwner | null | undefined): owner is GitOpsOwner {
  return owner?.tool === 'Flux' || owner?.tool === 'Argo CD';
}

export function describeOwner({ tool, name }: GitOpsOwner): string {
  return tool === 'Helm'
    ? `Helm manages it, as release ${name}. The next upgrade will undo a change that is not made in the chart or its values.`
    : `${tool} manages it, through ${name}. A change will be undone unless it is made in Git.`;
}

const OWNER_MARKS =
  /^(argocd\.argoproj\.io\/|(kustomize|helm)\.toolkit\.fluxcd\.io\/|meta\.helm\.sh\/|helm\.sh\/|objectset\.rio\.cattle\.io\/|app\.kubernetes\.io\/(instance|managed-by)$|kubectl\.kubernetes\.io\/last-applied-configuration$)/;

/** On a copy, such a label or annotation would make the tool prune the copy as no longer in its source. */
export function isOwnerMark(key: string): boolean {
  return OWNER_MARKS.test(key);
}

/** Whether the object stays when it leaves its source. */
export function isNeverPruned({ metadata: { labels = {}, annotations = {} } }: KubeObject): boolean {
  const marks = { ...labels, ...annotations };
  const isDisabled = ['prune', 'reconcile'].some(
    (key) => marks[`kustomize.toolkit.fluxcd.io/${key}`] === 'disabled',
  );
  return isDisabled || !!annotations['argocd.argoproj.io/sync-options']?.includes('Prune=false');
}
