/** The checks that Cluster API makes before it creates a machine. A write passes all the same, and then waits. */
import { uniq } from 'es-toolkit';
import { stringAt } from '@/lib/base/path';
import { findObject, KUBEADM_CONFIG_TEMPLATE } from './api';
import { bootstrapRefOf, controlPlaneOf, isTopology } from './group';
import type { Machine } from './machine';
import { SETTINGS } from './settings';
import { GROUP_ANNOTATIONS, readMetadata } from './settings/home';
import type { Scope } from './settings/setting';
import { parseVersion } from '@/lib/kube/version';

const SKIP = 'machineset.cluster.x-k8s.io/skip-preflight-checks';
export const MAX_MINORS_BEHIND = 3;

/** `check` is Cluster API's name for it, except for the control plane's own, which has none. */
export type PreflightFailure =
  /** Without `upgradesTo`, the control plane is still provisioning. */
  | { check: 'ControlPlaneIsStable'; upgradesTo?: string }
  | { check: 'KubernetesVersionSkew' | 'KubeadmVersionSkew'; version: string; controlPlaneVersion: string }
  | { check: 'MembersAreHealthy'; machines: string[]; components: string[] };

/** Why a MachineDeployment will make no machine. */
export function workerPreflight(scope: Scope): PreflightFailure[] {
  const { group, objects } = scope;
  const plane = controlPlaneOf(group.cluster, objects);
  const theirs = plane && parseVersion(SETTINGS.version.read({ group: plane, objects }));
  if (!theirs || !plane.object) return [];
  const ours = parseVersion(SETTINGS.version.read(scope)) ?? theirs;
  const running = parseVersion(stringAt(plane.object, ['status', 'version']));
  const versions = { version: ours.version, controlPlaneVersion: theirs.version };
  const behind = theirs.minor - ours.minor;
  const usesKubeadm = bootstrapRefOf(group)?.kind === KUBEADM_CONFIG_TEMPLATE.kind && !isTopology(group);
  const failures: PreflightFailure[] = [];
  if (!running) failures.push({ check: 'ControlPlaneIsStable' });
  else if (running.compare(theirs) < 0)
    failures.push({ check: 'ControlPlaneIsStable', upgradesTo: theirs.version });
  if (behind < 0 || behind > MAX_MINORS_BEHIND)
    failures.push({ check: 'KubernetesVersionSkew', ...versions });
  if (usesKubeadm && behind !== 0) failures.push({ check: 'KubeadmVersionSkew', ...versions });
  const skipped = [
    readMetadata(group, GROUP_ANNOTATIONS),
    findObject(objects, bootstrapRefOf(group))?.metadata.annotations,
  ]
    .flatMap((annotations) => annotations?.[SKIP]?.split(',') ?? [])
    .map((name) => name.trim());
  return skipped.includes('All') ? [] : failures.filter(({ check }) => !skipped.includes(check));
}

/** A control plane changes only while the members that stay are healthy. */
export function controlPlanePreflight(staying: Machine[]): PreflightFailure[] {
  const ailing = staying.filter(
    ({ nodeName, etcdHealthy, unhealthyComponents }) =>
      !nodeName || etcdHealthy === false || unhealthyComponents,
  );
  const machines = ailing.map(({ name }) => name);
  const components = uniq(ailing.flatMap(({ unhealthyComponents = [] }) => unhealthyComponents));
  return ailing.length > 0 ? [{ check: 'MembersAreHealthy', machines, components }] : [];
}
