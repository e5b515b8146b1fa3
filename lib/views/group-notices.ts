/** What is wrong with a group, or about to be, in one line each. */
import { controlPlaneOf, isTopology } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { stalledFor, type Activity } from '@/lib/capi/progress';
import { SETTINGS } from '@/lib/capi/settings';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { parseVersion } from '@/lib/capi/version';
import { outsideRange } from '@/lib/changes/group/advice';
import { formatAge } from '@/lib/kube/duration';
import { imageWarnings } from '@/lib/providers';
import { nameList } from '@/lib/text';
import type { HealthRow } from './group-row';

export interface Notice {
  kind: string;
  severity: 'error' | 'warning' | 'info';
  message: string;
}

interface Facts {
  machines: Machine[];
  activity?: Activity;
  health: HealthRow[];
  certificatesExpireAt?: string;
  now: number;
}

const CERTIFICATE_WARNING_MS = 30 * 86_400_000;

function brokenRange({ group }: Scope): string | undefined {
  const range = autoscalingOf(group);
  const broken = range && (range.max === null || range.max < (range.min ?? 0));
  return broken
    ? 'The autoscaling range is invalid, which halts the autoscaler for every group. Set both bounds.'
    : undefined;
}

function versionLag(scope: Scope): string | undefined {
  const { group, objects } = scope;
  const controlPlane = controlPlaneOf(group.cluster, objects);
  if (!controlPlane || isTopology(group)) return undefined;
  const [own, target] = [scope, { group: controlPlane, objects }].map((each) =>
    parseVersion(SETTINGS.version.read(each)),
  );
  if (!own || !target || own.compare(target) >= 0) return undefined;
  const cost = own.minor < target.minor ? ' With kubeadm it cannot add or repair machines until then.' : '';
  return `Behind the control plane. Next step: upgrade this group to v${target.version}, with the matching VM template.${cost}`;
}

function certificates({ certificatesExpireAt, now }: Facts): string | undefined {
  const left = Date.parse(certificatesExpireAt ?? '') - now;
  if (!(left < CERTIFICATE_WARNING_MS)) return undefined;
  return `Certificates ${left > 0 ? `expire in ${formatAge(left)}` : 'have expired'}. Replacing the machines renews them.`;
}

type Candidate = [kind: string, severity: Notice['severity'], message: string | undefined];

function present(candidates: Candidate[]): Notice[] {
  return candidates.flatMap(([kind, severity, message]) => (message ? { kind, severity, message } : []));
}

/** Those that change with the machines and the clock. */
export function machineNotices(scope: Scope, facts: Facts): Notice[] {
  const stalled = stalledFor(scope, facts.machines, facts.activity, facts.now);
  return present([
    [
      'ProgressDeadlineExceeded',
      'error',
      stalled
        ? `ProgressDeadlineExceeded: no machine has made progress for ${formatAge(stalled)}.`
        : undefined,
    ],
    ...facts.health.map(({ suspended, unhealthy }): Candidate => [
      'RepairSuspended',
      'error',
      suspended && `${suspended}${unhealthy.length > 0 ? `: ${nameList(unhealthy, 10)}` : ''}.`,
    ]),
    ['CertificatesExpiring', 'warning', certificates(facts)],
  ]);
}

export function settingNotices(scope: Scope, image: string | undefined): Notice[] {
  const { group } = scope;
  const version = SETTINGS.version.read(scope) ?? undefined;
  const [oldImage] = image ? imageWarnings(image, { version, otherImages: [] }) : [];
  return present([
    ['InvalidRange', 'error', brokenRange(scope)],
    ['BehindControlPlane', 'warning', versionLag(scope)],
    ['ImageVersion', 'warning', oldImage && `${oldImage} Next step: choose the VM template for ${version}.`],
    ['OutsideRange', 'info', outsideRange(desiredOf(group), autoscalingOf(group), false)],
  ]);
}
