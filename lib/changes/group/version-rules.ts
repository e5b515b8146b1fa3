/** Kubernetes' version skew rules. Cluster API accepts most violations, and then silently waits. */
import type { SemVer } from 'semver';
import { KUBEADM_CONFIG_TEMPLATE } from '@/lib/capi/api';
import { bootstrapRefOf, groupsOf, isTopology } from '@/lib/capi/group';
import { MAX_MINORS_BEHIND } from '@/lib/capi/preflight';
import type { Scope } from '@/lib/capi/settings/setting';
import { clusterClassOf, version as versionSetting } from '@/lib/capi/settings/topology';
import { parseVersion } from '@/lib/capi/version';
import { listAt } from '@/lib/kube/path';
import { nameList } from '@/lib/text';

export interface SkewVerdict {
  refusal?: string;
  warning?: string;
}

function versionsOf(
  { group, objects }: Scope,
  role: 'control-plane' | 'worker',
): { name: string; version: SemVer }[] {
  return groupsOf(group.cluster, objects)
    .filter((other) => other.role === role)
    .flatMap((other) => {
      const version = parseVersion(versionSetting.read({ group: other, objects }));
      return version ? { name: other.name, version } : [];
    });
}

function judgeWorker(scope: Scope, from: SemVer | undefined, to: SemVer): SkewVerdict {
  const controlPlane = versionsOf(scope, 'control-plane')[0]?.version;
  const behind = controlPlane ? (controlPlane.major - to.major) * 100 + controlPlane.minor - to.minor : 0;
  const current = `The control plane is at v${controlPlane?.version}`;
  if (behind < 0)
    return { refusal: `${current}, and workers cannot be newer. Upgrade the control plane first.` };
  if (behind > MAX_MINORS_BEHIND)
    return { refusal: `${current}, and workers can be at most ${MAX_MINORS_BEHIND} minor versions older.` };
  if (behind > 0 && bootstrapRefOf(scope.group)?.kind === KUBEADM_CONFIG_TEMPLATE.kind) {
    return {
      refusal: `${current}, and kubeadm joins only nodes of the same minor version. Choose v${controlPlane?.version}.`,
    };
  }
  if (controlPlane && to.compare(controlPlane) > 0)
    return { warning: `${current}. It should be upgraded before the workers.` };
  return from && to.compare(from) < 0 ? { warning: `This is a downgrade from v${from.version}.` } : {};
}

function judgeControlPlane(scope: Scope, from: SemVer, to: SemVer): SkewVerdict {
  const topology = isTopology(scope.group);
  const step = (to.major - from.major) * 100 + to.minor - from.minor;
  if (step < 0 || (topology && to.compare(from) < 0))
    return { refusal: `A control plane cannot go back from v${from.version}. Choose a later version.` };
  const hasUpgradePlan = listAt(clusterClassOf(scope), ['spec', 'kubernetesVersions']).length > 0;
  if (step > 1 && !hasUpgradePlan)
    return {
      refusal: `A control plane rises one minor version at a time. Go to v${from.major}.${from.minor + 1} first.`,
    };
  if (to.compare(from) < 0) return { warning: `This is a downgrade from v${from.version}.` };
  if (topology || step === 0) return {};

  const lagging = (minors: number): string[] =>
    versionsOf(scope, 'worker')
      .filter(({ version }) => to.minor - version.minor > minors)
      .map(({ name }) => name);
  const [tooOld, older] = [lagging(MAX_MINORS_BEHIND), lagging(0)];
  if (tooOld.length > 0)
    return {
      refusal: `That would leave ${nameList(tooOld)} more than ${MAX_MINORS_BEHIND} minor versions behind. Upgrade the workers first.`,
    };
  return older.length > 0
    ? {
        warning: `Next, upgrade ${nameList(older)}. Until then, kubeadm groups cannot add or repair machines.`,
      }
    : {};
}

export function judgeVersion(scope: Scope, fromText: string | null, toText: string | null): SkewVerdict {
  const [from, to] = [parseVersion(fromText), parseVersion(toText)];
  if (!to) return {};
  if (scope.group.role !== 'control-plane') return judgeWorker(scope, from, to);
  return from ? judgeControlPlane(scope, from, to) : {};
}
