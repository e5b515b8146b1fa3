/** What keeps a group from getting new machines, and does not pass by itself. */
import { listAt } from '@/lib/base/path';
import { findObject } from '@/lib/capi/api';
import { bootstrapRefOf, infrastructureRefOf, isTopology } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { workerPreflight } from '@/lib/capi/preflight';
import { toComplaint } from '@/lib/capi/provider-machine';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { findCondition } from '@/lib/kube/conditions';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import { isOutdated } from './due';
import type { Situation } from './situation';

export type CreationObstacle =
  | { kind: 'missing-template'; templates: Subject[] }
  | { kind: 'preflight' }
  /** Machines are made, but the latest has not become available. `message` quotes its provider. */
  | { kind: 'not-starting'; machine: string; message?: string };

function missingTemplates(
  { group, objects }: Scope,
  { unreadable }: Situation,
): CreationObstacle | undefined {
  // A topology's controller makes the templates itself.
  const refs = isTopology(group) ? [] : [infrastructureRefOf(group), bootstrapRefOf(group)];
  const templates = refs.flatMap((ref) =>
    ref && !findObject(objects, ref) && !unreadable[ref.kind] ? subjectFor(ref.kind, ref) : [],
  );
  return templates.length > 0 ? { kind: 'missing-template', templates } : undefined;
}

function failedPreflight(scope: Scope): CreationObstacle | undefined {
  const failures = scope.group.role === 'worker' ? workerPreflight(scope) : [];
  return failures.some(({ check }) => check !== 'ControlPlaneIsStable') ? { kind: 'preflight' } : undefined;
}

function failedStart(scope: Scope, machine: Machine, now: number): CreationObstacle | undefined {
  const { name, nodeName, ready, unsettled, createdAt } = machine;
  const gates = listAt(scope.group.object, ['spec', 'template', 'spec', 'readinessGates']);
  if (!unsettled || (ready && gates.length === 0)) return undefined;
  const awaited = findCondition(unsettled.conditions, nodeName ? 'Ready' : 'InfrastructureReady');
  const complaint = awaited && !nodeName ? toComplaint(awaited) : undefined;
  if (complaint?.failed) return { kind: 'not-starting', machine: name, message: complaint.message };
  const deadline = SETTINGS.progressDeadlineSeconds.read(scope) ?? DEFAULTS.progressDeadlineSeconds;
  const isLate = now - Date.parse(awaited?.since ?? createdAt ?? '') > deadline * 1000;
  return isLate ? { kind: 'not-starting', machine: name } : undefined;
}

/** Only the newest machines of the present template tell how the next one will fare. */
function notStarting(scope: Scope, machines: Machine[], now: number): CreationObstacle | undefined {
  if (!machines.some(({ unsettled }) => unsettled)) return undefined;
  const current = machines.filter((machine) => !isOutdated(scope, machine, now));
  const latestWorking = Math.max(
    ...current.flatMap(({ unsettled, createdAt = '' }) => (unsettled ? [] : Date.parse(createdAt))),
  );
  // Outside a rollout, a machine that has a node may well have worked before.
  const inRollout = current.length < machines.length;
  return current
    .filter(
      ({ createdAt = '', nodeName }) => Date.parse(createdAt) > latestWorking && (inRollout || !nodeName),
    )
    .map((machine) => failedStart(scope, machine, now))
    .find(Boolean);
}

/** `machines` are the group's own, without those that are being deleted. */
export function creationObstacleOf(
  scope: Scope,
  machines: Machine[],
  situation: Situation,
): CreationObstacle | undefined {
  if (scope.group.role === 'pool') return undefined;
  return (
    missingTemplates(scope, situation) ??
    failedPreflight(scope) ??
    notStarting(scope, machines, situation.now)
  );
}
