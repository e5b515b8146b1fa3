// Takes a kubeadm configuration through the form, or through a manifest, to its review. It needs no cluster.
import { describeFinding } from '@/lib/api/wording';
import type { Fields } from '@/lib/base/path';
import { kubeadmConfigOf } from '@/lib/capi/settings/kubeadm';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { readNodeConfig } from '@/lib/features/node-config/bootstrap';
import { bootstrapFindings } from '@/lib/features/node-config/bootstrap/review';
import { planConfigureNodes } from '@/lib/features/node-config/configure';
import { nodeConfigTexts, readNodeConfigTexts, type NodeConfigTexts } from '@/lib/features/node-config/form';
import { toNodeConfigForm } from '@/lib/features/node-config/form-view';
import { KUBELET_FIELDS } from '@/lib/capi/kubelet/fields';
import { objectsAfter } from '@/lib/foresight/machines/machines';
import type { KubeObject } from '@/lib/kube/object';
import type { Write } from '@/lib/plan/write';

export const PUBLIC_KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExamp';

const changeId = 'abcdefabcdef';
const ref = { namespace: 'fleet', name: 'shop' };

export interface GroupTraits {
  os?: 'Linux' | 'Windows';
  version?: string;
}

export const bootstrapTemplate = (spec: Fields, name = 'web'): KubeObject => ({
  apiVersion: 'bootstrap.cluster.x-k8s.io/v1beta2',
  kind: 'KubeadmConfigTemplate',
  metadata: { name, namespace: ref.namespace },
  spec: { template: { spec } },
});

export function webGroup(
  { os = 'Linux', version = 'v1.34.3' }: GroupTraits = {},
  template = 'web',
): KubeObject {
  const configRef = { apiGroup: 'bootstrap.cluster.x-k8s.io', kind: 'KubeadmConfigTemplate', name: template };
  const annotations = { 'nodedeck.dev/family': JSON.stringify({ version: 1, os }) };
  return {
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineDeployment',
    metadata: { name: 'web', namespace: ref.namespace, annotations },
    spec: { clusterName: ref.name, template: { spec: { version, bootstrap: { configRef } } } },
  };
}

export function snapshotWith(config: Fields, traits?: GroupTraits): ClusterSnapshot {
  const cluster = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster', metadata: ref };
  const objects = [cluster, webGroup(traits), bootstrapTemplate(config)];
  return { ref, objects, machines: [], schemas: {}, unreadable: {} };
}

const scopeIn = (objects: KubeObject[]) => ({ group: groupsIn(ref, objects)[0], objects });

/** What the operator types. The kubelet's fields go by their labels, and `rest` is Other kubelet settings. */
export type Typed = Partial<Omit<NodeConfigTexts, 'kubelet'>> & { kubelet?: Record<string, string> };

/** `stored` is the configuration that Apply would write, and `reopened` what the form would then show. */
export function submitForm(typed: Typed, config: Fields = {}, traits?: GroupTraits) {
  const snapshot = snapshotWith(config, traits);
  const form = toNodeConfigForm(scopeIn(snapshot.objects), snapshot);
  const texts = nodeConfigTexts(form.values);
  const kubelet = {
    rest: typed.kubelet?.rest ?? texts.kubelet.rest,
    fields: KUBELET_FIELDS.map(({ label }, index) => typed.kubelet?.[label] ?? texts.kubelet.fields[index]),
  };
  const { config: to, problems } = readNodeConfigTexts(
    form,
    { ...texts, ...typed, kubelet },
    describeFinding,
  );
  const { plan } = planConfigureNodes(
    { type: 'configure-nodes', groups: [form.group], from: form.values, to },
    { changeId, snapshot, nodesOf: () => [] },
  );
  const findings = [
    ...plan.findings,
    ...bootstrapFindings({ writes: plan.writes, snapshot, effects: [], changeId }),
  ];
  const after = scopeIn(objectsAfter(snapshot.objects, plan.writes));
  return {
    values: to,
    problems,
    findings,
    stored: kubeadmConfigOf(after) as Fields,
    reopened: readNodeConfig(after),
  };
}

/** The findings for manifests that are applied to the snapshot. Each has its object's name as its `field`. */
export function reviewManifests(snapshot: ClusterSnapshot, ...manifests: KubeObject[]) {
  const writes = manifests.map((after): Write => ({
    before: snapshot.objects.find(
      ({ kind, metadata }) => kind === after.kind && metadata.name === after.metadata.name,
    ),
    after,
    origins: [{ path: [], field: after.metadata.name }],
    on: 'management',
    commits: true,
  }));
  return bootstrapFindings({ writes, snapshot, effects: [], changeId });
}

export const withFlags = (flags: Record<string, string>): Fields => ({
  joinConfiguration: {
    nodeRegistration: { kubeletExtraArgs: Object.entries(flags).map(([name, value]) => ({ name, value })) },
  },
});

export const withPatch = (content: string, name = 'kubeletconfiguration0+merge.yaml'): Fields => ({
  files: [{ path: `/etc/patches/${name}`, content }],
  joinConfiguration: { patches: { directory: '/etc/patches' } },
});
