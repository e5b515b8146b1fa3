/** Kubernetes' version skew rules. Cluster API accepts most violations, and then silently waits. */
import type { SemVer } from 'semver';
import { KUBEADM_CONFIG_TEMPLATE } from '@/lib/capi/api';
import { bootstrapRefOf, groupsOf, isTopology } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { MAX_MINORS_BEHIND } from '@/lib/capi/preflight';
import type { Scope } from '@/lib/capi/settings/setting';
import { clusterClassOf, version as versionSetting } from '@/lib/capi/settings/topology';
import { parseLooseVersion, parseVersion } from '@/lib/kube/version';
import { listAt, stringAt } from '@/lib/base/path';
import { blocker, warning, type Finding } from '@/lib/plan/finding';
import type { Subject } from '@/lib/plan/subject';
import { groupSubject } from './findings';

const AT_VERSION = { field: 'version' };

function versionsOf(
  { group, objects }: Scope,
  role: 'control-plane' | 'worker',
): { subject: Subject; version: SemVer }[] {
  return groupsOf(group.cluster, objects)
    .filter((other) => other.role === role)
    .flatMap((other) => {
      const version = parseVersion(versionSetting.read({ group: other, objects }));
      return version ? { subject: groupSubject(other), version } : [];
    });
}

function minorsBetween(older: SemVer, newer: SemVer): number {
  return (newer.major - older.major) * 100 + newer.minor - older.minor;
}

function judgeAgainstControlPlane(scope: Scope, to: SemVer): Finding | undefined {
  const controlPlane = versionsOf(scope, 'control-plane')[0]?.version;
  if (!controlPlane) return undefined;
  const subjects = [groupSubject(scope.group)];
  const params = { controlPlaneVersion: controlPlane.version };
  const behind = minorsBetween(to, controlPlane);
  if (behind < 0) return blocker('version-skew/newer-minor', subjects, params, AT_VERSION);
  if (behind > MAX_MINORS_BEHIND)
    return blocker(
      'version-skew/too-old',
      subjects,
      { ...params, mostMinors: MAX_MINORS_BEHIND },
      AT_VERSION,
    );
  if (behind > 0 && bootstrapRefOf(scope.group)?.kind === KUBEADM_CONFIG_TEMPLATE.kind)
    return blocker('version-skew/kubeadm', subjects, params, AT_VERSION);
  return to.compare(controlPlane) > 0 ? warning('version-skew/newer-patch', subjects, params) : undefined;
}

/** Whether no machine has reached the minor version that the control plane is to go back from. */
function isUnreached(to: SemVer, machines: Machine[]): boolean {
  const versions = machines.map(({ version }) => parseVersion(version));
  const isBehind = (version: SemVer | undefined): boolean => !!version && minorsBetween(to, version) <= 0;
  return machines.some(({ group }) => group?.role === 'control-plane') && versions.every(isBehind);
}

function judgeControlPlane(scope: Scope, from: SemVer, to: SemVer, machines: Machine[]): Finding | undefined {
  const subjects = [groupSubject(scope.group)];
  const topology = isTopology(scope.group);
  const step = minorsBetween(from, to);
  if (topology ? to.compare(from) < 0 : step < 0 && !isUnreached(to, machines))
    return blocker('version-skew/control-plane-downgrade', subjects, { from: from.version }, AT_VERSION);
  const hasUpgradePlan = listAt(clusterClassOf(scope), ['spec', 'kubernetesVersions']).length > 0;
  // An upgrade that has not finished does not count as a step.
  const running = parseLooseVersion(stringAt(scope.group.object, ['status', 'version'])) ?? from;
  const oldest = running.compare(from) < 0 ? running : from;
  if (step > 0 && minorsBetween(oldest, to) > 1 && !hasUpgradePlan)
    return blocker(
      'version-skew/skipped-minor',
      subjects,
      { nextMinor: `${oldest.major}.${oldest.minor + 1}` },
      AT_VERSION,
    );
  if (topology || step <= 0) return undefined;

  const lagging = (minors: number): Subject[] =>
    versionsOf(scope, 'worker')
      .filter(({ version }) => to.minor - version.minor > minors)
      .map(({ subject }) => subject);
  const [tooOld, older] = [lagging(MAX_MINORS_BEHIND), lagging(0)];
  if (tooOld.length > 0)
    return blocker('version-skew/workers-too-old', tooOld, { mostMinors: MAX_MINORS_BEHIND }, AT_VERSION);
  return older.length > 0 ? warning('version-skew/workers-next', older, {}) : undefined;
}

/** The gravest thing that there is to say about a change of version. */
export function judgeVersion(
  scope: Scope,
  fromText: string | null,
  toText: string | null,
  machines: Machine[] = [],
): Finding | undefined {
  const [from, to] = [parseLooseVersion(fromText), parseVersion(toText)];
  if (!to) return undefined;
  const skew =
    scope.group.role === 'control-plane'
      ? from && judgeControlPlane(scope, from, to, machines)
      : judgeAgainstControlPlane(scope, to);
  const losesSuffix = !!from?.build.length && to.build.length === 0 && skew?.severity !== 'blocker';
  if (losesSuffix)
    return warning('version-skew/no-suffix', [groupSubject(scope.group)], { suffix: from.build.join('.') });
  if (skew || !from || to.compare(from) >= 0) return skew;
  return warning('version-skew/downgrade', [groupSubject(scope.group)], { from: from.version });
}
