import { sentenceFor, type Sentences } from '@/lib/base/kinded';
import type { SettingProblem, SettingRules } from './problem';

export const SETTING_RULE_WORDING: Sentences<SettingRules> = {
  'invalid/not-whole': ({ least }) => `Give a whole number, ${least} or more.`,
  'invalid/too-large': () => 'That is too large. Give a smaller number.',
  'invalid/not-seconds': ({ least, most }) => `Give whole seconds, from ${least} to ${most}.`,
  'invalid/not-count-or-share': ({ mostPercent }) =>
    `Give a whole number, or a percentage up to ${mostPercent}%.`,
  'invalid/not-an-option': ({ options }) => `Choose one of ${options.join(', ')}.`,
  'invalid/partial-version': () => 'Give a full version, such as v1.34.3.',
  'invalid/template-only': () =>
    'This group is a template only, and has no nodes. Clear "Use as template only" first.',
  'invalid/count-is-autoscaled': () =>
    'The autoscaler owns this count. Change its range, or switch to Manual.',
  'invalid/no-count': () => 'Give the number of nodes.',
  'invalid/no-etcd-member': () => 'At 0 the cluster would lose its only etcd member. Keep at least 1.',
  'invalid/even-etcd-members': ({ members }) =>
    `etcd needs an odd number of members. Choose ${members - 1} or ${members + 1}.`,
  'invalid/count-needs-surge': () =>
    'With maxSurge 0 a control plane needs 3 nodes. Set maxSurge to 1 first.',
  'invalid/one-bound': () => 'Give both bounds. One alone would halt the autoscaler for every group.',
  'invalid/minimum-below-two': () => 'Give 2 or more, or tick "Allow fewer than 2".',
  'invalid/maximum-below-minimum': ({ min }) => `Give at least the minimum, ${min}.`,
  'invalid/rollout-cannot-start': () => 'maxSurge and maxUnavailable cannot both be zero. Raise one of them.',
  'invalid/control-plane-surge': ({ machines }) =>
    `That comes to ${machines} machines. A control plane allows only 0 or 1.`,
  'invalid/surge-needs-three': () => 'maxSurge 0 needs at least 3 control plane nodes. Give 1.',
  'invalid/control-plane-role': ({ role }) => `${role} marks control plane nodes. Choose another role.`,
  'invalid/role-as-label': ({ key, role }) =>
    `The kubelet would not start with ${key}. Type ${role} under Roles instead.`,
  'invalid/reserved-node-label': ({ key }) =>
    `The kubelet would not start with ${key}. Use a domain of your own, or node.kubernetes.io.`,
  'invalid/file-too-large': ({ mostBytes }) =>
    `Keep it under ${mostBytes} bytes, or have a script fetch the rest.`,
  'invalid/too-many-taints': ({ most, excess }) =>
    `A group can have at most ${most} taints. Remove ${excess}.`,
  'invalid/repeated-taint-key': ({ key }) => `${key} occurs twice. Keep one of them.`,
  'invalid/no-taint-key': () => 'Give a key, such as dedicated.',
  'invalid/reserved-taint-key': ({ key }) =>
    `${key} is reserved for Kubernetes and Cluster API. Choose another key.`,
  'invalid/no-condition-type': () => 'Name a Node condition, such as Ready.',
  'invalid/repeated-condition': ({ type, status }) => `${type}=${status} is listed already. Remove one.`,
  'invalid/healthy-condition': () => 'This would replace every healthy machine. Choose False or Unknown.',
  'invalid/short-startup-timeout': ({ least }) => `Give at least ${least}s, or 0 to turn it off.`,
  'invalid/unhealthy-range': () => 'Give a range such as 1-3, the lower number first.',
};

export function describeSettingProblem(problem: SettingProblem): string {
  return problem.kind === 'invalid' ? problem.params.problem : sentenceFor(SETTING_RULE_WORDING, problem);
}
