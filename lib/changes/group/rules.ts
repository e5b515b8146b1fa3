/** What an edit must satisfy. The form runs these for quick feedback, and the server runs them again. */
import { dequal as equal } from 'dequal';
import { parseUnhealthyRange } from '@/lib/capi/health-check';
import { propagates, ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import {
  DEFAULTS,
  DELETE_ORDERS,
  SETTING_NAMES,
  STRATEGIES,
  type GroupSettings,
  type HealthCheck,
  type SettingName,
} from '@/lib/capi/settings/values';
import { normaliseVersion } from '@/lib/capi/version';
import type { Finding } from '@/lib/changes/plan';
import { isZero, scaled, type IntOrPercent } from '@/lib/kube/int-or-percent';
import { inDomain, labelKeyProblem, labelNameProblem, labelValueProblem } from '@/lib/kube/names';
import type { StringMap } from '@/lib/kube/object';
import type { Path } from '@/lib/kube/path';
import { taintListProblem } from './taint-rules';

export interface Traits {
  controlPlane: boolean;
  /** Its machines are the members of etcd. */
  hostsEtcd: boolean;
}

interface Edit extends Traits {
  before: GroupSettings;
  after: GroupSettings;
  allowFewerThanTwo?: boolean;
}

type Problem = string | { path: Path; message: string } | undefined | false;

const INT32_MAX = 2 ** 31 - 1;
const MAX_FILE_LENGTH = 7500;

function whole(value: number | null, least = 0): string | undefined {
  if (value === null) return undefined;
  if (!Number.isInteger(value) || value < least) return `Give a whole number, ${least} or more.`;
  return value > INT32_MAX ? 'That is too large. Give a smaller number.' : undefined;
}

function wholeSeconds(value: number | null, least = 0): string | undefined {
  return whole(value, least) && `Give whole seconds, from ${least} to ${INT32_MAX}.`;
}

function countOrShare(value: IntOrPercent | null, mostPercent = 100): string | undefined {
  if (typeof value !== 'string') return whole(value);
  return /^\d+%$/.test(value) && Number.parseInt(value, 10) <= mostPercent
    ? undefined
    : `Give a whole number, or a percentage up to ${mostPercent}%.`;
}

function oneOf(value: string | null, options: readonly string[]): Problem {
  return value !== null && !options.includes(value) && `Choose one of ${options.join(', ')}.`;
}

function at(path: Path, message: string | undefined | false): Problem {
  return message && { path, message };
}

const TEMPLATE_ONLY = 'This group is a template only, and has no nodes. Clear "Use as template only" first.';

function replicas({ after, controlPlane, hostsEtcd }: Edit): Problem {
  if (after.useAsTemplateOnly && after.replicas !== 0) return TEMPLATE_ONLY;
  if (after.autoscaling) return 'The autoscaler owns this count. Change its range, or switch to Manual.';
  if (after.replicas === null) return 'Give the number of nodes.';
  if (hostsEtcd && after.replicas === 0)
    return 'At 0 the cluster would lose its only etcd member. Keep at least 1.';
  if (hostsEtcd && after.replicas % 2 === 0)
    return `etcd needs an odd number of members. Choose ${after.replicas - 1} or ${after.replicas + 1}.`;
  const needsSurge = controlPlane && after.maxSurge === 0 && after.replicas < 3;
  return (
    whole(after.replicas, controlPlane ? 1 : 0) ??
    (needsSurge && 'With maxSurge 0 a control plane needs 3 nodes. Set maxSurge to 1 first.')
  );
}

function autoscaling({ before, after, allowFewerThanTwo }: Edit): Problem[] {
  if (!after.autoscaling) return [];
  if (after.useAsTemplateOnly) return [at(['min'], TEMPLATE_ONLY)];
  const { min, max } = after.autoscaling;
  if (min === null || max === null)
    return [
      at(
        [min === null ? 'min' : 'max'],
        'Give both bounds. One alone would halt the autoscaler for every group.',
      ),
    ];
  const tooFew = min < 2 && min !== before.autoscaling?.min && !allowFewerThanTwo;
  return [
    at(['min'], whole(min) ?? (tooFew && 'Give 2 or more, or tick "Allow fewer than 2".')),
    at(['max'], whole(max, 1) ?? (max < min && `Give at least the minimum, ${min}.`)),
  ];
}

function bothZero({ after }: Edit): Problem {
  const stalls =
    isZero(after.maxSurge ?? DEFAULTS.maxSurge) && isZero(after.maxUnavailable ?? DEFAULTS.maxUnavailable);
  return (
    after.strategy !== 'OnDelete' &&
    stalls &&
    'maxSurge and maxUnavailable cannot both be zero. Raise one of them.'
  );
}

/** Cluster API reads a control plane's percentage as 0, so it is worked out here and stored as a number. */
export function controlPlaneSurge({ maxSurge, replicas }: GroupSettings): number | null {
  return maxSurge === null ? null : scaled(maxSurge, replicas ?? 1, 'up');
}

function maxSurge(edit: Edit): Problem {
  const malformed = countOrShare(edit.after.maxSurge, 1000);
  if (malformed || !edit.controlPlane) return malformed ?? bothZero(edit);
  const surge = controlPlaneSurge(edit.after) ?? DEFAULTS.maxSurge;
  if (surge > 1) return `That comes to ${surge} machines. A control plane allows only 0 or 1.`;
  return (
    surge === 0 &&
    (edit.after.replicas ?? 1) < 3 &&
    'maxSurge 0 needs at least 3 control plane nodes. Give 1.'
  );
}

const KUBELET_LABELS =
  /^((beta\.)?kubernetes\.io\/(hostname|os|arch|instance-type)|(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region))$/;

export function nodeLabelProblem(key: string, value: string): string | undefined {
  if (key.startsWith(ROLE_PREFIX))
    return `The kubelet would not start with ${key}. Type ${key.slice(ROLE_PREFIX.length)} under Roles instead.`;
  const allowed =
    propagates('labels', key) ||
    KUBELET_LABELS.test(key) ||
    inDomain(key, 'kubelet.kubernetes.io') ||
    inDomain(key, 'node.kubernetes.io');
  const reserved = !allowed && (inDomain(key, 'kubernetes.io') || inDomain(key, 'k8s.io'));
  if (reserved)
    return `The kubelet would not start with ${key}. Use a domain of your own, or node-restriction.kubernetes.io.`;
  return labelKeyProblem(key) ?? labelValueProblem(value);
}

export function fileSizeProblem(text: string): string | false {
  return (
    new TextEncoder().encode(text).length > MAX_FILE_LENGTH &&
    `Keep it under ${MAX_FILE_LENGTH} bytes, or have a script fetch the rest.`
  );
}

function newEntries(before: StringMap, after: StringMap): [string, string][] {
  return Object.entries(after).filter(([key, value]) => before[key] !== value);
}

function healthCheck(
  { conditions, startupTimeout, maxUnhealthy, unhealthyRange }: HealthCheck,
  index: number,
): Problem[] {
  const range = parseUnhealthyRange(unhealthyRange);
  const badRange = unhealthyRange !== null && !(range && range[0] <= range[1]);
  const tooShort = !!startupTimeout && startupTimeout < 30;
  return [
    ...conditions.flatMap(({ type, status, timeout }, row) => {
      const repeated = conditions.findIndex((other) => other.type === type && other.status === status) < row;
      return [
        at(
          [index, 'conditions', row, 'type'],
          type
            ? repeated && `${type}=${status} is listed already. Remove one.`
            : 'Name a Node condition, such as Ready.',
        ),
        at(
          [index, 'conditions', row, 'status'],
          type === 'Ready' &&
            status === 'True' &&
            'This would replace every healthy machine. Choose False or Unknown.',
        ),
        at([index, 'conditions', row, 'timeout'], wholeSeconds(timeout)),
      ];
    }),
    at(
      [index, 'startupTimeout'],
      wholeSeconds(startupTimeout) ?? (tooShort && 'Give at least 30s, or 0 to turn it off.'),
    ),
    at([index, 'maxUnhealthy'], countOrShare(maxUnhealthy)),
    at([index, 'unhealthyRange'], badRange && 'Give a range such as 1-3, the lower number first.'),
  ];
}

const RULES: Partial<Record<SettingName, (edit: Edit) => Problem | Problem[]>> = {
  replicas,
  autoscaling,
  maxSurge,
  maxUnavailable: (edit) => countOrShare(edit.after.maxUnavailable) ?? bothZero(edit),
  strategy: (edit) => oneOf(edit.after.strategy, STRATEGIES) || bothZero(edit),
  deleteOrder: ({ after }) => oneOf(after.deleteOrder, DELETE_ORDERS),
  version: ({ after }) =>
    normaliseVersion(after.version ?? '') !== after.version && 'Give a full version, such as v1.34.3.',
  minReadySeconds: ({ after }) => wholeSeconds(after.minReadySeconds),
  nodeDrainTimeout: ({ after }) => wholeSeconds(after.nodeDrainTimeout),
  nodeVolumeDetachTimeout: ({ after }) => wholeSeconds(after.nodeVolumeDetachTimeout),
  nodeDeletionTimeout: ({ after }) => wholeSeconds(after.nodeDeletionTimeout),
  progressDeadlineSeconds: ({ after }) => wholeSeconds(after.progressDeadlineSeconds, 1),
  retryPeriod: ({ after }) => wholeSeconds(after.retryPeriod),
  minHealthyPeriod: ({ after }) => wholeSeconds(after.minHealthyPeriod),
  revisionHistoryLimit: ({ after }) => whole(after.revisionHistoryLimit),
  maxRetry: ({ after }) => whole(after.maxRetry),
  maxInFlight: ({ after }) => countOrShare(after.maxInFlight),
  roles: ({ before, after, controlPlane }) =>
    after.roles
      .filter((role) => !before.roles.includes(role))
      .map((role) =>
        !controlPlane && ['control-plane', 'master'].includes(role)
          ? `${role} marks control plane nodes. Choose another role.`
          : labelNameProblem(role),
      ),
  nodeLabels: ({ before, after }) =>
    newEntries(before.nodeLabels, after.nodeLabels).map(([key, value]) => nodeLabelProblem(key, value)),
  nodeAnnotations: ({ before, after }) =>
    newEntries(before.nodeAnnotations, after.nodeAnnotations).map(([key]) => labelKeyProblem(key)),
  startupScript: ({ after }) => fileSizeProblem(after.startupScript),
  taints: ({ before, after }) => taintListProblem(before.taints, after.taints),
  joinTaints: ({ before, after }) => taintListProblem(before.joinTaints, after.joinTaints),
  healthChecks: ({ after }) => after.healthChecks.flatMap(healthCheck),
};

export function changedSettings(before: GroupSettings, after: GroupSettings): SettingName[] {
  return SETTING_NAMES.filter((name) => !equal(before[name], after[name]));
}

/** Only edited settings are judged: a flaw that was there already does not stand in the way of another edit. */
export function checkEdit(edit: Edit): Finding[] {
  return changedSettings(edit.before, edit.after).flatMap((field) =>
    [RULES[field]?.(edit)].flat().flatMap((problem) => {
      if (!problem) return [];
      return { kind: 'invalid', field, ...(typeof problem === 'string' ? { message: problem } : problem) };
    }),
  );
}
