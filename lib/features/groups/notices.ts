/** What is wrong with a group, or about to be. */
import { controlPlaneOf, isTopology } from '@/lib/capi/group';
import type { HealthCheckStatus } from '@/lib/capi/health-check';
import { unhealthyNamesOf, type GroupProgress } from '@/lib/capi/progress';
import { SETTINGS } from '@/lib/capi/settings';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import type { DiagnosisSeverity } from '@/lib/diagnosis/diagnosis';
import type { DiagnosisKinds } from '@/lib/diagnosis/kinds';
import { parseVersion } from '@/lib/kube/version';
import type { Entry } from '@/lib/plan/finding';
import type { NoParams } from '@/lib/plan/kinds';
import { imageWarnings } from '@/lib/providers';
import type { TemplateWarning } from '@/lib/providers/warnings';
import { outsideRange } from './advice';
import { groupSubject } from './findings';
import type { CountOutsideRange } from './kinds';

/** Named like the reasons of Kubernetes' conditions. */
export interface NoticeKinds {
  ProgressDeadlineExceeded: { stalledForMs: number };
  RepairSuspended: DiagnosisKinds['repair-suspended'];
  /** `leftMs` is zero or less once they have expired. */
  CertificatesExpiring: { leftMs: number };
  InvalidRange: NoParams;
  BehindControlPlane: { controlPlaneVersion: string; minorBehind: boolean };
  ImageVersion: { warning: TemplateWarning; version: string; isBehind: boolean };
  OutsideRange: CountOutsideRange;
}

export type NoticeKind = keyof NoticeKinds;
export type Notice = Entry<NoticeKinds> & { severity: DiagnosisSeverity };

const SEVERITY: Record<NoticeKind, DiagnosisSeverity> = {
  ProgressDeadlineExceeded: 'error',
  RepairSuspended: 'error',
  CertificatesExpiring: 'warning',
  InvalidRange: 'error',
  BehindControlPlane: 'warning',
  ImageVersion: 'warning',
  OutsideRange: 'info',
};

const CERTIFICATE_WARNING_MS = 30 * 86_400_000;

function notice<Kind extends NoticeKind>({ group }: Scope, kind: Kind, params: NoticeKinds[Kind]): Notice {
  return { kind, severity: SEVERITY[kind], subjects: [groupSubject(group)], params } as Notice;
}

function versionLag(scope: Scope): NoticeKinds['BehindControlPlane'] | undefined {
  const { group, objects } = scope;
  const controlPlane = controlPlaneOf(group.cluster, objects);
  if (!controlPlane || isTopology(group)) return undefined;
  const [own, target] = [scope, { group: controlPlane, objects }].map((each) =>
    parseVersion(SETTINGS.version.read(each)),
  );
  if (!own || !target || own.compare(target) >= 0) return undefined;
  return { controlPlaneVersion: `v${target.version}`, minorBehind: own.minor < target.minor };
}

interface MachineReports {
  progress: GroupProgress;
  health: HealthCheckStatus[];
  certificatesExpireAt?: string;
}

/** Those that change with the machines and the clock. */
export function* machineNotices(scope: Scope, reports: MachineReports, now: number): Generator<Notice> {
  const { progress, health, certificatesExpireAt } = reports;
  const { stalledForMs } = progress;
  if (stalledForMs) yield notice(scope, 'ProgressDeadlineExceeded', { stalledForMs });
  for (const { suspension } of health)
    if (suspension)
      yield notice(scope, 'RepairSuspended', { ...suspension, unhealthyNames: unhealthyNamesOf(progress) });
  const leftMs = Date.parse(certificatesExpireAt ?? '') - now;
  if (leftMs < CERTIFICATE_WARNING_MS) yield notice(scope, 'CertificatesExpiring', { leftMs });
}

export function* settingNotices(scope: Scope, image: string | undefined): Generator<Notice> {
  const range = autoscalingOf(scope.group);
  if (range && (range.max === null || range.max < (range.min ?? 0))) yield notice(scope, 'InvalidRange', {});

  const lag = versionLag(scope);
  if (lag) yield notice(scope, 'BehindControlPlane', lag);

  const version = SETTINGS.version.read(scope);
  if (image && version)
    for (const warning of imageWarnings(image, { version, otherImages: [] }))
      yield notice(scope, 'ImageVersion', { warning, version, isBehind: !!lag });

  const outside = outsideRange(desiredOf(scope.group), range, false);
  if (outside) yield notice(scope, 'OutsideRange', outside);
}
