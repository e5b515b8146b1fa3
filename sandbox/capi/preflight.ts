import semver from 'semver';
import type { KubeadmControlPlane, MachineSet, MachineSpec } from '@/sandbox/api/types';
import type { Scope } from '@/sandbox/capi/reconciler';
import { annotationOf, keyOf, type KubeObject } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

const SKIP = 'machineset.cluster.x-k8s.io/skip-preflight-checks';

export function missingTemplates(store: Store, group: KubeObject, spec: Partial<MachineSpec>): string[] {
  return [spec.bootstrap?.configRef, spec.infrastructureRef].flatMap((reference) =>
    reference && !store.resolve(group, reference) ? [`${reference.kind} does not exist`] : [],
  );
}

/** Why a MachineSet may neither create nor repair machines now. */
export function failedPreflightChecks(set: MachineSet, { store, cluster }: Scope): string[] {
  const plane = store.resolve<KubeadmControlPlane>(cluster, cluster.spec?.controlPlaneRef);
  const theirs = semver.parse(plane?.spec.version);
  if (!plane || !theirs) return [];
  const { version, bootstrap } = set.spec.template.spec;
  const ours = semver.parse(version) ?? theirs;
  const topologyVersion = cluster.spec?.topology?.version;
  const running = plane.status?.version;

  const subject = `${plane.kind} ${keyOf(plane)}`;
  const both = `MachineSet version (${ours.version}) and ControlPlane version (${theirs.version}) do not conform to`;
  const skew = `${both} the kubernetes version skew policy as MachineSet version is`;
  const checks = {
    ControlPlaneIsStable:
      (topologyVersion &&
        topologyVersion !== plane.spec.version &&
        `${subject} has a pending version upgrade to ${topologyVersion}`) ||
      (!running && `${subject} is provisioning`) ||
      (running && semver.lt(running, theirs) && `${subject} is upgrading`),
    KubernetesVersionSkew:
      (ours.minor > theirs.minor && `${skew} higher than ControlPlane version`) ||
      (ours.minor < theirs.minor - 3 &&
        `${skew} more than 3 minor versions older than the ControlPlane version`),
    KubeadmVersionSkew:
      bootstrap.configRef?.kind === 'KubeadmConfigTemplate' &&
      ours.minor !== theirs.minor &&
      `${both} kubeadm version skew policy as kubeadm only supports joining with the same major+minor version as the control plane`,
    ControlPlaneVersionSkew:
      topologyVersion &&
      !semver.eq(ours, theirs) &&
      `MachineSet version (${version}) is not yet the same as the ControlPlane version (${plane.spec.version})`,
  };
  const skipped = (annotationOf(set, SKIP) ?? '').split(',').map((name) => name.trim());
  return Object.entries(checks)
    .filter(([name, failure]) => failure && !skipped.includes(name) && !skipped.includes('All'))
    .map(([name, failure]) => `${failure} ("${name}" preflight check failed)`);
}
