import { expect, test } from 'vitest';
import { gitOpsOwner } from './gitops';

const ownerOf = (metadata: object) =>
  gitOpsOwner({
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineDeployment',
    metadata: { name: 'web', namespace: 'fleet', ...metadata },
  });

const tracking = (name: string) => ({
  annotations: { 'argocd.argoproj.io/tracking-id': `apps:cluster.x-k8s.io/MachineDeployment:fleet/${name}` },
});
const HELM = {
  labels: { 'app.kubernetes.io/managed-by': 'Helm' },
  annotations: { 'meta.helm.sh/release-name': 'apps' },
};
const INSTANCE = { labels: { 'app.kubernetes.io/instance': 'apps' } };
const FLUX = { 'kustomize.toolkit.fluxcd.io/name': 'apps' };

test.each([
  ['Argo CD', tracking('web')],
  ['Argo CD', { ...INSTANCE, managedFields: [{ manager: 'argocd-controller' }] }],
  ['Flux', { labels: FLUX }],
  ['Flux', { ...HELM, labels: { ...HELM.labels, 'helm.toolkit.fluxcd.io/name': 'apps' } }],
  ['Fleet', { ...HELM, annotations: { ...HELM.annotations, 'objectset.rio.cattle.io/id': 'bundle' } }],
  ['Helm', HELM],
])('finds %s in %j', (tool, metadata) => {
  expect(ownerOf(metadata)).toEqual({ tool, name: 'apps' });
});

test.each([
  ['a mark that was copied from another object', tracking('other')],
  ['a label that charts set too', INSTANCE],
  [
    'an object that Flux is told to leave alone',
    { labels: FLUX, annotations: { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' } },
  ],
])('sees no owner in %s', (_, metadata) => {
  expect(ownerOf(metadata)).toBeUndefined();
});

test.each(['argocd/shop', '/shop'])('Argo CD owns a cluster-scoped object whose mark ends in %s', (end) => {
  const annotations = { 'argocd.argoproj.io/tracking-id': `apps:/Namespace:${end}` };
  const namespace = (name) =>
    gitOpsOwner({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, annotations } });
  expect([namespace('shop'), namespace('copy')]).toEqual([{ tool: 'Argo CD', name: 'apps' }, undefined]);
});
