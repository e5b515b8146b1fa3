/** The checks that Cluster API makes before it creates a machine. A write passes all the same, and then waits. */
import { stringAt } from '@/lib/kube/path';
import { nameList } from '@/lib/text';
import { KUBEADM_CONFIG_TEMPLATE } from './api';
import { bootstrapRefOf, controlPlaneOf, isTopology } from './group';
import type { Machine } from './machine';
import { SETTINGS } from './settings';
import { GROUP_ANNOTATIONS, readMetadata } from './settings/home';
import type { Scope } from './settings/setting';
import { parseVersion } from './version';

const SKIP = 'machineset.cluster.x-k8s.io/skip-preflight-checks';
export const MAX_MINORS_BEHIND = 3;

/** Why a MachineDeployment will make no machine, as a clause for each check that fails. */
export function workerPreflight(scope: Scope): string[] {
  const { group, objects } = scope;
  const plane = controlPlaneOf(group.cluster, objects);
  const theirs = plane && parseVersion(SETTINGS.version.read({ group: plane, objects }));
  if (!theirs || !plane.object) return [];
  const ours = parseVersion(SETTINGS.version.read(scope)) ?? theirs;
  const running = parseVersion(stringAt(plane.object, ['status', 'version']));
  const skew = `v${ours.version} and the control plane's v${theirs.version}`;
  const behind = theirs.minor - ours.minor;
  const usesKubeadm = bootstrapRefOf(group)?.kind === KUBEADM_CONFIG_TEMPLATE.kind && !isTopology(group);
  const failures = {
    ControlPlaneIsStable: running
      ? running.compare(theirs) < 0 && `the control plane has yet to reach v${theirs.version}`
      : 'the control plane is still provisioning',
    KubernetesVersionSkew:
      (behind < 0 || behind > MAX_MINORS_BEHIND) && `Kubernetes does not support ${skew} together`,
    KubeadmVersionSkew: usesKubeadm && behind !== 0 && `kubeadm needs ${skew} to be the same minor version`,
  };
  const skipped = (readMetadata(group, GROUP_ANNOTATIONS)[SKIP] ?? '').split(',').map((name) => name.trim());
  return Object.entries(failures)
    .filter(([name, failure]) => failure && !skipped.includes(name) && !skipped.includes('All'))
    .map(([name, failure]) => `${failure} (${name})`);
}

/** A control plane changes only while the members that stay are healthy. */
export function controlPlanePreflight(staying: Machine[]): string[] {
  const ailing = staying.filter(({ nodeName, etcdHealthy }) => !nodeName || etcdHealthy === false);
  return ailing.length > 0
    ? [`the control plane waits for ${nameList(ailing.map(({ name }) => name))} to be healthy`]
    : [];
}
