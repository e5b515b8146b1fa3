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
  const self = `:${splitApiVersion(object.apiVersion).group}/${object.kind}:${namespace}/${name}`;
  if (trackingId?.endsWith(self)) return trackingId.slice(0, -self.length);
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
